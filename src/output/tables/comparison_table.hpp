// A comparison as a table for the terminal.
#pragma once

#include <string>

#include "model/comparison.hpp"
#include "output/tables/style.hpp"

namespace paceline {

std::string terminal_table(const Comparison& comparison, Style style);

}  // namespace paceline
