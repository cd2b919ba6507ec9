// Keeps -o from replacing a file that the same command reads. Each check throws a UserError if an
// output is such a file, by whatever link or spelling.
#pragma once

#include "process/files.hpp"
#include "remote/host.hpp"

namespace paceline {

// Before any check. A file that is not there yet needs none.
void announce_output(const fs::path& file);

void protect_input(const fs::path& file);

bool has_protected_outputs();

// A file in a folder of results. A history that was written there before is no input.
void protect_result_in_folder(const fs::path& file);

// Measures, and sees which outputs are read meanwhile: a program may work out
// a name by itself.
void measure_and_note_inputs(const Plan& plan, const EventSink& events, Host& host);

// Before writing it.
void protect_noted_input(const fs::path& output);

}  // namespace paceline
