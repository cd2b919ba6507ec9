// What CUDA's driver says of a GPU, for back ends whose own interface does not say it.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "core/library.hpp"

namespace paceline::detail {

// A GPU is known by the driver's number for it. What the driver does not answer is zero or empty.
class NvidiaDriver {
 public:
  using Uuid = std::array<char, 16>;

  // The values of the driver's CUdevice_attribute.
  enum class Fact { multiprocessors = 16, l2_bytes = 38, blocks_of_multiprocessor = 106 };

  std::optional<int> find(const Uuid& uuid) const;
  std::string name(int gpu) const { return text("cuDeviceGetName", gpu); }
  std::string pci_address(int gpu) const { return text("cuDeviceGetPCIBusId", gpu); }
  long fact(int gpu, Fact which) const;

 private:
  std::string text(const char* function, int gpu) const;

  Library driver_{"libcuda.so.1"};
};

}  // namespace paceline::detail
