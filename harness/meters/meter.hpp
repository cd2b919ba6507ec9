// Measures something besides a sample's time. To add one, write its class and add a line to the
// constructor in meters.cpp: paceline stores and compares whatever metrics a reply describes.
#pragma once

#include <vector>

namespace paceline::detail {

enum class Better { lower, higher };

// One value of a metric, with all that paceline needs to know of the metric.
struct Reading {
  const char* name;
  const char* unit;  // such as "s", "B" or "J"; empty for a count
  Better better;
  double value;
};

class Meter {
 public:
  virtual ~Meter() = default;

  // Just before a sample's timer starts, and just after it stops. A sample that is taken again has
  // both calls again. They should be brief, since they lie inside those of other meters.
  virtual void start() = 0;
  virtual void stop() = 0;

  // Of the last sample, which made this many calls. It names the same metrics each time.
  virtual std::vector<Reading> readings(double calls) const = 0;
};

}  // namespace paceline::detail
