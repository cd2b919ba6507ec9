// Asks NVIDIA's management library whether a GPU is being slowed down.
#pragma once

#include "core/library.hpp"

namespace paceline::detail {

class NvidiaThrottle {
 public:
  explicit NvidiaThrottle(const char* pci_address) {
    const Library nvml{"libnvidia-ml.so.1"};
    auto* start = nvml.function<int()>("nvmlInit_v2");
    auto* find = nvml.function<int(const char*, void**)>("nvmlDeviceGetHandleByPciBusId_v2");
    if (start == nullptr || find == nullptr || start() != 0 || find(pci_address, &gpu_) != 0)
      return;
    reasons_ = nvml.function<Reasons>("nvmlDeviceGetCurrentClocksThrottleReasons");
  }

  bool is_throttled() const {
    // Power cap, hardware slowdown, the two thermal slowdowns, and power brake.
    constexpr unsigned long long slowed = 0x4 | 0x8 | 0x20 | 0x40 | 0x80;
    unsigned long long reasons = 0;
    return reasons_ != nullptr && reasons_(gpu_, &reasons) == 0 && (reasons & slowed) != 0;
  }

 private:
  using Reasons = int(void*, unsigned long long*);

  void* gpu_ = nullptr;
  Reasons* reasons_ = nullptr;
};

}  // namespace paceline::detail
