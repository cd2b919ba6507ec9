// All the meters of a case, started and stopped together.
#pragma once

#include <memory>
#include <vector>

#include "core/options.hpp"
#include "meters/meter.hpp"
#include "meters/metric_list.hpp"
#include "meters/transfers.hpp"

namespace paceline::detail {

class Meters {
 public:
  // `round_trip` is null unless the case is timed with its transfers.
  Meters(const Options& options, const RoundTrip* round_trip);

  void add(std::unique_ptr<Meter> meter);

  // The first meter is the first to start and the last to stop.
  void start();
  void stop();

  // Adds the readings of the last sample, which made this many calls.
  void read(double calls, MetricList& metrics) const;

 private:
  std::vector<std::unique_ptr<Meter>> meters_;
};

}  // namespace paceline::detail
