// Finds out which of NVIDIA's GPUs the programs that this process has started are using.
#pragma once

#include <functional>

#include "measure/nvml.hpp"

namespace paceline {

// Of the programs that `calls` starts and ends.
Gpus gpus_used_during(const std::function<void()>& calls);

// Of the programs that are running now, through NVIDIA's Multi-Process Service.
Gpus gpus_used_under_mps();

}  // namespace paceline
