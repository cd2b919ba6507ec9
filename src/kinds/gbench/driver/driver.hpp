// The driver for Google Benchmark executables, from version 1.5 on.
#pragma once

#include "drivers/session.hpp"
#include "kinds/gbench/driver/names.hpp"

namespace paceline {

class GbenchPool;

std::unique_ptr<Session> start_gbench_session(const Program& program, double timeout);

// The sessions of one plan share a pool, and with it the start-up of programs with many cases.
std::unique_ptr<Session> start_pooled_gbench_session(const Program& program, double timeout,
                                                     std::shared_ptr<GbenchPool> pool);

// For a JSON report of every repetition. `length` is a count such as 100x, or a duration.
Strings gbench_flags(int repetitions, const std::string& length);

// The length that makes a repetition take about this long.
std::string gbench_duration(double seconds);

}  // namespace paceline
