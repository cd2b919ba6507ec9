// The metrics `upload`, `kernel` and `download`: what moving a case's arrays costs.
#pragma once

#include <vector>

#include "arrays/arrays.hpp"
#include "core/gpu_monitor.hpp"
#include "meters/meter.hpp"
#include "meters/metric_list.hpp"
#include "paceline/function_ref.hpp"

namespace paceline::detail {

// A sample of `c.run_with_transfers`: the seconds from its start to the end of each part.
struct RoundTrip {
  double uploaded = 0;
  double computed = 0;
  double downloaded = 0;
};

// Each part ends before the next starts.
RoundTrip time_round_trip(Arrays& arrays, FunctionRef<long> work);

// It reads no clock of its own, so that the parts add up to the sample's time.
class TransferMeter : public Meter {
 public:
  explicit TransferMeter(const RoundTrip& last) : last_(&last) {}

  void start() override {}
  void stop() override {}
  std::vector<Reading> readings(double calls) const override;

 private:
  const RoundTrip* last_;
};

// For a case whose samples leave out the transfers: times them apart, a few times each.
void time_transfers_apart(Arrays& arrays, GpuMonitor& gpu, MetricList& metrics);

}  // namespace paceline::detail
