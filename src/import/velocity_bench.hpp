// Reads the figure that each of the nine programs of Velocity-Bench reports.
#pragma once

#include <string_view>

#include "model/run.hpp"
#include "model/text.hpp"

namespace paceline {

// velocity-hashtable and so on.
Strings velocity_format_names();

// Throws UserError if the text lacks the figure of the program that `format` names.
Result read_velocity_output(std::string_view format, std::string_view text);

bool is_velocity_bench(std::string_view text);

// Named as the Unified Runtime runner names them.
Run run_from_velocity_bench(std::string_view text);

}  // namespace paceline
