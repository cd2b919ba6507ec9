// How to read numbers from what a program prints or writes, and how to check its answer.
#pragma once

#include <string>

#include "model/result.hpp"
#include "model/text.hpp"

namespace paceline {

struct MetricPattern {
  std::string name;
  std::string pattern;  // in RE2's syntax, tried line by line; the first match's first group counts
  std::string unit;
  Better better = Better::lower;

  bool operator==(const MetricPattern&) const = default;
};

struct OutputReading {
  std::vector<MetricPattern> metrics;
  std::string format;  // in place of patterns
  std::string file;    // that has the metrics; empty for stdout
  std::string check_pattern;
  Strings check_command;

  bool operator==(const OutputReading&) const = default;
};

}  // namespace paceline
