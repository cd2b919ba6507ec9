// Picks from a build's output the few lines that say what is wrong.
#pragma once

#include <string>
#include <string_view>

namespace paceline {

// The first errors with their source lines; the output's end, if no line looks like an error.
std::string first_errors(std::string_view compiler_output);

}  // namespace paceline
