// Finds metrics in the lines that a program prints.
#pragma once

#include <regex>

#include "model/metric_pattern.hpp"

namespace paceline {

// The first group in the first line that matches; empty text if the expression has no group.
std::optional<std::string> first_match_in(std::string_view text, const std::regex& expression);

class PrintedMetrics {
 public:
  explicit PrintedMetrics(const std::vector<MetricPattern>& patterns);

  // With times in seconds. Throws CaseEnded if one is not found.
  std::vector<Metric> read(std::string_view text) const;

 private:
  std::vector<std::pair<MetricPattern, std::regex>> wanted_;
};

}  // namespace paceline
