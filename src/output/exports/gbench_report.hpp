// A run as the JSON that Google Benchmark writes, for its compare.py and for dashboards that read
// it.
#pragma once

#include <string>
#include <vector>

#include "model/comparison.hpp"

namespace paceline {

// Each sample is a repetition. Throws UserError unless exactly one of the records is a run.
std::string gbench_report(const std::vector<Record>& records);

}  // namespace paceline
