// The driver for Google Benchmark executables, from version 1.5 on.
#pragma once

#include "drivers/session.hpp"

namespace paceline {

std::unique_ptr<Session> start_gbench_session(const Program& program, double timeout);

// Each name once. Throws CaseEnded.
Strings list_gbench_cases(const Command& command, double timeout);

// A value for --benchmark_filter that selects exactly this name.
std::string gbench_filter_for(const std::string& name);

// For a JSON report of every repetition. `length` is a count such as 100x, or a duration.
Strings gbench_flags(int repetitions, const std::string& length);

// The length that makes a repetition take about this long.
std::string gbench_duration(double seconds);

}  // namespace paceline
