// Finds the NVIDIA GPUs that measured programs use, and keeps other work on them out of the times.
#pragma once

#include <functional>
#include <map>

#include "drivers/session.hpp"
#include "process/spawn.hpp"
#include "worker/nvml.hpp"

namespace paceline {

struct GpuUse {
  Gpus gpus;
  bool was_shared = false;  // another process was on one of them
};

// The GPUs of the programs that `calls` starts and ends.
GpuUse gpu_use_during(const std::function<void()>& calls);

// The GPUs that our running programs use through NVIDIA's Multi-Process Service.
Gpus gpus_used_under_mps();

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

// What the sessions of one plan share.
struct GpuWatchState {
  std::map<std::pair<std::size_t, std::string>, Gpus> to_watch;  // by program and case
  // Keyed likewise, except that rounds count the slices of a whole program.
  std::map<std::pair<std::size_t, std::string>, std::size_t> kept_slices;
  GpuMonitor monitor;
};

// The session drops samples that may include other work, and ends the case if the work goes on.
std::unique_ptr<Session> with_gpu_watch(std::unique_ptr<Session> session, const Program& program,
                                        std::shared_ptr<GpuWatchState> shared);

}  // namespace paceline
