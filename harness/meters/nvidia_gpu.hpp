// Asks NVIDIA's management library, NVML, about one GPU. What it does not answer is left out.
#pragma once

#include <optional>
#include <string>

#include "core/library.hpp"

namespace paceline::detail {

class NvidiaGpu {
 public:
  explicit NvidiaGpu(const std::string& pci_address);

  bool is_throttled() const;
  std::string driver() const;
  std::optional<double> multiprocessor_hertz() const;
  std::optional<double> memory_hertz() const;
  std::optional<double> watts() const;   // the driver's average, over up to a second
  std::optional<double> joules() const;  // a counter that moves in steps, and is slow to read

 private:
  template <typename Value, typename... Selectors>
  std::optional<Value> ask(const char* function, Selectors... selectors) const;

  Library nvml_{"libnvidia-ml.so.1"};
  void* gpu_ = nullptr;
};

}  // namespace paceline::detail
