// What --metric says: which metric is judged, and perhaps which way is better.
#pragma once

#include <string>

#include "model/result.hpp"

namespace paceline {

struct MetricChoice {
  // NAME, NAME:higher or NAME:lower.
  explicit MetricChoice(const std::string& text);

  // The direction that the user gave, or else the one that the two metrics agree on.
  Better better_of(const Metric& base, const Metric& next) const;

  std::string name;  // empty for each case's main metric
  Better better = Better::unknown;
};

// The message for a metric of unknown direction, which says how to give one.
std::string unknown_direction_text(const std::string& name);

}  // namespace paceline
