// An NVIDIA GPU's limits, from the attributes that CUDA reports and the link that Linux sees.
#pragma once

#include <algorithm>
#include <cctype>
#include <fstream>

#include "../../common/cuda_device.cuh"
#include "limit.hpp"

namespace paceline::suites {

inline double highest_hertz() {
  return 1e3 * device_attribute(cudaDevAttrClockRate);
}

// NVIDIA does not publish the width of the second level.
inline Limit bandwidth_limit(int level) {
  if (level == 1) {
    return {128 * multiprocessors() * highest_hertz(),
            in_words(multiprocessors(), " SMs × 128 B at ", highest_hertz() / 1e9, " GHz")};
  }
  if (level > 1) return {};
  const int bits = device_attribute(cudaDevAttrGlobalMemoryBusWidth);
  const double transfers = 2e3 * device_attribute(cudaDevAttrMemoryClockRate);
  return {transfers * bits / 8, in_words(bits, " pins at ", transfers / 1e9, " GT/s")};
}

inline Limit arithmetic_limit(int bytes) {
  const int generation = 10 * device_attribute(cudaDevAttrComputeCapabilityMajor) +
                         device_attribute(cudaDevAttrComputeCapabilityMinor);
  int lanes = generation == 60 || (generation >= 70 && generation <= 80) ? 64 : 128;
  if (bytes == sizeof(double))
    lanes /= device_attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
  return {
      2 * lanes * multiprocessors() * highest_hertz(),
      in_words(multiprocessors(), " SMs × ", lanes, " lanes at ", highest_hertz() / 1e9, " GHz")};
}

// A GPU that shares the host's page tables has a faster link than the PCIe that it shows.
inline Limit link_limit() {
  if (device_attribute(cudaDevAttrPageableMemoryAccessUsesHostPageTables) != 0) return {};
  char address[32] = {};
  check(cudaDeviceGetPCIBusId(address, sizeof address, current_device()));
  std::string folder = std::string("/sys/bus/pci/devices/") + address;
  std::ranges::transform(folder, folder.begin(), [](char letter) { return std::tolower(letter); });
  double gigatransfers = 0;
  int lanes = 0;
  std::ifstream(folder + "/max_link_speed") >> gigatransfers;
  std::ifstream(folder + "/max_link_width") >> lanes;
  if (lanes > 32) return {};  // a virtual machine may make it up
  const double coding = gigatransfers < 8 ? 8.0 / 10 : 128.0 / 130;
  return {1e9 * gigatransfers * coding * lanes / 8,
          in_words(lanes, " PCIe lanes at ", gigatransfers, " GT/s")};
}

}  // namespace paceline::suites
