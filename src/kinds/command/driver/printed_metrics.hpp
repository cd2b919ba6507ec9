// Finds metrics in the lines that a program prints.
#pragma once

#include "model/metric_pattern.hpp"

namespace paceline {

class PrintedMetrics {
 public:
  explicit PrintedMetrics(std::vector<MetricPattern> patterns) : wanted_(std::move(patterns)) {}

  // With times in seconds. Throws CaseEnded if one is not found, or is only a part of a number.
  std::vector<Metric> read(std::string_view text) const;

 private:
  std::vector<MetricPattern> wanted_;
};

}  // namespace paceline
