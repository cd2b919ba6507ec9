// Records as JSON with a line per field and per case, which suits reading, diff and grep.
#pragma once

#include <string>
#include <vector>

#include "model/comparison.hpp"

namespace paceline {

// One object for one record, and otherwise an array.
std::string json_report(const std::vector<Record>& records);

}  // namespace paceline
