// Keeps out of a case's time what other processes do on its GPU.
//
// A GPU gives processes turns. Another one's turn can fall inside a sample, where even the device's
// clock counts it. It also holds up a launch that does nothing, and that is how it is seen.
#pragma once

#include <optional>

#include "core/channel.hpp"
#include "core/clock.hpp"
#include "core/device_memory.hpp"

namespace paceline::detail {

// On a CPU it does nothing. Each function throws if other work stays on the GPU for some seconds.
class GpuWatch {
 public:
  // If it `may_share`, it never waits or throws, and only `was_shared` tells of other work.
  GpuWatch(Channel& channel, bool may_share) : channel_(&channel), may_share_(may_share) {}

  void wait_until_idle();

  // Whether a time of `seconds`, just taken, may include other work. If so, the GPU is idle again.
  bool must_retake(double seconds);

  bool was_shared() const { return was_shared_; }

 private:
  bool is_watching() const { return !device().facts().is_cpu && !was_shared_; }
  void launch();
  bool launches_wait(double window_seconds);
  bool is_busy(double window_seconds);
  bool waited_for_idle(double window_seconds);

  Channel* channel_;
  bool may_share_;
  bool was_shared_ = false;
  double watched_seconds_ = 0;           // since the last wait
  std::optional<Stopwatch> since_busy_;  // until a time is kept
  std::optional<DeviceMemory> word_;
};

}  // namespace paceline::detail
