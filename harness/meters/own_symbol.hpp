// Finds a function of this program by its name, also one that the program does not export.
#pragma once

#include <string>

namespace paceline::detail {

// Null if there is none, or several, or the program is stripped.
const void* own_symbol(const std::string& mangled_name);

}  // namespace paceline::detail
