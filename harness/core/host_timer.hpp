// Times what calls cost the host, for `c.run_on_host`: the wait for the device stays outside.
#pragma once

#include "core/clock.hpp"
#include "paceline/function_ref.hpp"

namespace paceline::detail {

class HostTimer {
 public:
  HostTimer(long batch, FunctionRef<> then) : batch_(batch), then_(then) {}

  // Seconds per call.
  double time(FunctionRef<long> work, long calls) const {
    const double seconds = host_seconds([&] { work(calls); });
    then_();
    return seconds / static_cast<double>(calls);
  }

  // Runtimes grow their pools of commands and events during the first batches. Returns the batch.
  long warm_up(FunctionRef<long> work) const {
    for (const Stopwatch stopwatch; stopwatch.seconds() < 0.01;) time(work, batch_);
    return batch_;
  }

 private:
  long batch_;
  FunctionRef<> then_;
};

}  // namespace paceline::detail
