// Keeps other work on an NVIDIA GPU out of the times where the harness's own watch cannot: for
// programs that have no harness, and under MPS, where processes run side by side and no launch
// waits.
#pragma once

#include <map>

#include "drivers/session.hpp"
#include "worker/gpu_monitor.hpp"

namespace paceline {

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
