// How to read one number from what a program prints.
#pragma once

#include <string>

#include "model/result.hpp"

namespace paceline {

struct MetricPattern {
  std::string name;
  std::string pattern;  // ECMAScript, tried line by line; the first match's first group counts
  std::string unit;
  Better better = Better::lower;

  bool operator==(const MetricPattern&) const = default;
};

}  // namespace paceline
