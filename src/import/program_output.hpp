// Reads results from what a benchmark program printed or wrote, in a format that a manifest names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/result.hpp"
#include "model/text.hpp"

namespace paceline {

// compute-benchmarks, gbench, babelstream, velocity-hashtable and so on.
Strings output_format_names();

// At least one result, each named as its tool names it. A metric always has a value, but samples
// only if the output has them. Throws UserError, naming `origin`, if nothing is found.
std::vector<Result> read_program_output(const std::string& format, const std::string& text,
                                        const std::string& origin);

// velocity-hashtable and so on: one for each program of Velocity-Bench.
Strings velocity_format_names();

// Throws UserError if the text lacks the figure of the program that `format` names.
Result read_velocity_output(std::string_view format, std::string_view text);

}  // namespace paceline
