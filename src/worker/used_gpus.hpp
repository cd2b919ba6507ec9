// Finds out which of NVIDIA's GPUs the programs that this process has started are using.
#pragma once

#include <functional>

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

}  // namespace paceline
