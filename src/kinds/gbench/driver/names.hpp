// The names of a Google Benchmark program's cases, and the filters that select them.
#pragma once

#include <cstdint>

#include "model/command.hpp"
#include "model/text.hpp"

namespace paceline {

// Benchmarks may have the same name. No filter tells them apart, but the report does.
struct GbenchName {
  std::string text;
  std::int64_t occurrence = 0;  // from 1 on; 0 if no other benchmark has this name

  static GbenchName of(const std::string& own_name);
};

// An own name for each benchmark, which no other has. Throws CaseEnded.
Strings list_gbench_cases(const Command& command, double timeout);

// A value for --benchmark_filter that selects exactly these names.
std::string gbench_filter_for(Strings names);

}  // namespace paceline
