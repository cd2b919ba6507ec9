// Records and the list of stored runs as JSON with a line per field and per case, which suits
// reading, diff and grep.
#pragma once

#include <string>
#include <vector>

#include "model/comparison.hpp"
#include "model/run_entry.hpp"

namespace paceline {

// One object for one record, and otherwise an array.
std::string json_report(const std::vector<Record>& records);

std::string json_report(const std::vector<RunEntry>& entries);

}  // namespace paceline
