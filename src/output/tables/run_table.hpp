// A run as a table for the terminal.
#pragma once

#include <string>

#include "model/run.hpp"
#include "output/tables/style.hpp"

namespace paceline {

// Only a log's path and the lines of a message that has several may be wider than the terminal.
std::string terminal_table(const Run& run, Style style);

}  // namespace paceline
