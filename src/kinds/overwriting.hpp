// Keeps -o from replacing a file that the same command reads. Each check throws a UserError if an
// output is such a file, by whatever link or spelling.
#pragma once

#include "pipeline/execute/job.hpp"

namespace paceline {

// Before any check. A file that is not there yet needs none.
void announce_output(const fs::path& file);

void protect_input(const fs::path& file);

// The files that an operand or an option names, also within a shell line or by a wildcard, and
// those that the scripts and sources among them name.
void protect_named_inputs(const std::string& text);

// Its manifests and sources, and all that they and its options name.
void protect_inputs(Errand errand);

// A file in a folder of results. A history that was written there before is no input.
void protect_result_in_folder(const fs::path& file);

// Measures on the context's host, and sees which outputs are read meanwhile: a program may work out
// a name by itself.
void measure_and_note_inputs(const Plan& plan, const EventSink& events, Context& context);

// Before writing it.
void protect_noted_input(const fs::path& output);

}  // namespace paceline
