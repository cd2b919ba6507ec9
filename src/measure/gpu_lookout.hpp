// Looks for other work on NVIDIA's GPUs, in pauses of the measured programs.
#pragma once

#include "measure/nvml.hpp"
#include "process/spawn.hpp"

namespace paceline {

// A look takes up to two of the driver's periods. Now and then it takes over a second, so as to
// see work that comes in bursts.
class GpuLookout {
 public:
  bool finds_work(const Gpus& gpus);

  // Whether another look would keep the looks within a fifth of the time.
  bool can_afford_a_look() const { return Clock::now() >= next_cheap_look_; }

 private:
  Clock::time_point next_long_look_;
  Clock::time_point end_of_suspicion_;  // until then, after work was found, all looks are long
  Clock::time_point next_cheap_look_;
};

}  // namespace paceline
