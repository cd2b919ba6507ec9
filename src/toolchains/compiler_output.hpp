// Picks what is worth showing out of all that compilers, assemblers and linkers print.
#pragma once

#include <string>
#include <string_view>

#include "model/text.hpp"

namespace paceline {

// The first errors with their source lines. If no line gives a cause, the lines before the one that
// says that a tool has failed, or else the output's end.
std::string first_errors(std::string_view compiler_output);

// False for flags that only choose macros, files, a standard, an optimisation level or a machine.
bool may_ask_for_output(const Strings& flags);

struct Remarks {
  std::string text;
  std::size_t lines_left_out = 0;
};

// Leaves out what is about the standard library's headers and the harness's, apart from the loops
// that run kernels.
Remarks remarks_on_own_code(std::string_view compiler_output);

}  // namespace paceline
