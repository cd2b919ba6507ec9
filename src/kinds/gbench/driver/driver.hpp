// The driver for Google Benchmark executables, from version 1.5 on.
#pragma once

#include "kinds/gbench/driver/names.hpp"
#include "model/text.hpp"

namespace paceline {

// For a JSON report of every repetition. `length` is a count such as 100x, or a duration.
Strings gbench_flags(int repetitions, const std::string& length);

// The length that makes a repetition take about this long.
std::string gbench_duration(double seconds);

}  // namespace paceline
