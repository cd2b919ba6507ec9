// Finds out whether a pattern has captured only a part of a number, such as 250.5 of 1,250.5.
#pragma once

#include "patterns/pattern.hpp"

namespace paceline {

// The longer number that `group`, the pattern's first in `line`, lies in; empty if there is none.
// A separator that the pattern asks for, such as the comma in `,([0-9.]+)`, ends a number.
std::string_view number_around(std::string_view group, std::string_view line,
                               const Pattern& pattern);

}  // namespace paceline
