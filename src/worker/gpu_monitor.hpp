// Looks for other work on NVIDIA's GPUs, in pauses of the measured programs.
#pragma once

#include "process/spawn.hpp"
#include "worker/nvml.hpp"

namespace paceline {

enum class GpuState { idle, unknown, busy };  // from best to worst

// A look at the GPU's load takes up to two of the driver's sampling periods. Now and then one takes
// over a second, so as to see work that comes in bursts.
class GpuMonitor {
 public:
  // It lasts at least as long as a sample, since a long sample would take in even rare bursts.
  GpuState look(const Gpus& gpus, double sample_seconds);

  // Whether another look would keep the looks within a fifth of the time.
  bool can_afford_a_look() const { return Clock::now() >= next_cheap_look_; }

  double spent_seconds() const { return spent_seconds_; }

 private:
  Clock::time_point next_long_look_;
  Clock::time_point end_of_suspicion_;  // until then, after work was found, all looks are long
  Clock::time_point next_cheap_look_;
  double spent_seconds_ = 0;
};

}  // namespace paceline
