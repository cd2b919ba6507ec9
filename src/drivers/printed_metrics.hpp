// Finds metrics in the lines that a program prints.
#pragma once

#include <regex>

#include "model/metric_pattern.hpp"

namespace paceline {

class PrintedMetrics {
 public:
  explicit PrintedMetrics(const std::vector<MetricPattern>& patterns);

  // The first line that a pattern matches gives its value.
  void read(const std::string& line);

  // With times in seconds. Throws CaseEnded if one was not found.
  std::vector<Metric> metrics() const;

 private:
  struct Wanted {
    MetricPattern pattern;
    std::regex expression;
    std::optional<std::string> found;
  };

  std::vector<Wanted> wanted_;
};

}  // namespace paceline
