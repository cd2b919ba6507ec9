// Reads what Intel's compute-benchmarks print, as CSV or as a table.
#pragma once

#include <string_view>

#include "model/run.hpp"

namespace paceline {

bool is_compute_benchmarks(std::string_view text);

// The rows of one test case become its metrics, the time first. Each value is the Median.
Run run_from_compute_benchmarks(std::string_view text);

}  // namespace paceline
