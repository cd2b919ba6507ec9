// Keeps out of a case's time what other processes do on its GPU.
//
// A GPU gives each process time slices. Another process's slice can fall inside a sample, where
// even the device's clock counts it. It also delays an empty launch, which is how it is detected.
#pragma once

#include <optional>

#include "arrays/device_memory.hpp"
#include "core/channel.hpp"
#include "core/clock.hpp"

namespace paceline::detail {

// It does nothing on a CPU. It throws if the GPU stays busy for some seconds.
class GpuMonitor {
 public:
  // If it `may_share`, it waits for a moment only, and then `was_shared` tells of other work.
  GpuMonitor(Channel& channel, bool may_share) : channel_(&channel), may_share_(may_share) {}

  void wait_until_idle();

  // Whether a time of `seconds`, just taken, may include other work. If so, the GPU is idle again.
  bool must_retake(double seconds);
  bool must_retake_sample(double seconds);  // one of those whose median is the case's time

  // How long a launch waits for other work now.
  double waiting_seconds();

  bool was_shared() const { return was_shared_; }

 private:
  // What probing found in a window of time, which is cut into pieces as long as a sample.
  struct Waits {
    int pieces = 0;
    int disturbed_pieces = 0;
  };

  void* word();
  bool is_watching() const { return !device().facts().is_cpu && !was_shared_; }
  // `adjust` may shorten the time of a launch that has waited.
  Waits watch(double window_seconds, double piece_seconds, FunctionRef<double&> adjust);
  bool is_busy(double sample_seconds);
  bool waited_for_idle(double sample_seconds);
  bool must_retake_after(double probe_seconds, double seconds);

  Channel* channel_;
  bool may_share_;
  bool was_shared_ = false;
  unsigned long kept_samples_ = 0;
  int retakes_ = 0;                      // since a time was last kept
  std::optional<Stopwatch> since_busy_;  // likewise
  std::optional<DeviceMemory> word_;
};

}  // namespace paceline::detail
