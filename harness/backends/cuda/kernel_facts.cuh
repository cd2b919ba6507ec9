// Completes what a trace says of a kernel: its plain name, its local memory and its occupancy.
#pragma once

#include <cuda_occupancy.h>
#include <cuda_runtime.h>

#include <map>
#include <optional>
#include <string>

#include "core/call_profile.hpp"
#include "core/demangle.hpp"
#include "core/library.hpp"
#include "meters/own_symbol.hpp"

namespace paceline::detail {

class KernelDescriber {
 public:
  explicit KernelDescriber(const cudaDeviceProp& properties) : properties_(properties) {}

  // CUPTI's records have 0 for the local memory, so the driver is asked. The handle is a CUkernel
  // or a CUfunction.
  void note_launch(const char* mangled_name, void* handle) {
    constexpr int local_bytes_attribute = 3;
    constexpr int registers_attribute = 4;
    constexpr int carveout_attribute = 9;
    auto* attribute = driver_.function<int(int*, int, void*)>("cuFuncGetAttribute");
    auto* function_of = driver_.function<int(void**, void*)>("cuKernelGetFunction");
    if (attribute == nullptr || launched_.contains(mangled_name)) return;
    Usage usage;
    const auto ask = [&] {
      return attribute(&usage.local_bytes, local_bytes_attribute, handle) == 0 &&
             attribute(&usage.registers, registers_attribute, handle) == 0 &&
             attribute(&usage.carveout, carveout_attribute, handle) == 0;
    };
    if (ask() || (function_of != nullptr && function_of(&handle, handle) == 0 && ask())) {
      launched_[mangled_name] = usage;
    }
  }

  void complete(KernelFacts& kernel) const {
    const std::optional<Usage> usage = usage_of(kernel.name);
    if (usage) {
      kernel.registers = usage->registers;  // a trace has 16 for fewer
      kernel.local_bytes = usage->local_bytes;
    }
    kernel.occupancy = occupancy_of(kernel, usage.value_or(Usage()).carveout);
    if (kernel.name.starts_with("_Z")) kernel.name = demangled(kernel.name.c_str());
  }

 private:
  struct Usage {
    int registers = 0;
    int local_bytes = 0;
    int carveout = SHAREDMEM_CARVEOUT_DEFAULT;  // the percentage of shared memory that it asks for
  };

  // A graph's kernel has no launch of its own. One of this program has a stub of the same name.
  std::optional<Usage> usage_of(const std::string& mangled_name) const {
    if (launched_.contains(mangled_name)) return launched_.at(mangled_name);
    const void* stub = own_symbol(mangled_name);
    if (stub == nullptr) return std::nullopt;
    cudaFuncAttributes attributes{};
    if (cudaFuncGetAttributes(&attributes, stub) == cudaSuccess) {
      return Usage{attributes.numRegs, static_cast<int>(attributes.localSizeBytes),
                   attributes.preferredShmemCarveout};
    }
    cudaGetLastError();  // clears it
    return std::nullopt;
  }

  std::optional<double> occupancy_of(const KernelFacts& kernel, int carveout) const {
    const int threads = static_cast<int>(kernel.threads);
    cudaFuncAttributes attributes{};
    attributes.maxThreadsPerBlock = threads;
    attributes.numRegs = static_cast<int>(kernel.registers);
    attributes.maxDynamicSharedSizeBytes = static_cast<int>(kernel.shared_bytes);
    const cudaOccDeviceProp device(properties_);
    const cudaOccFuncAttributes function(attributes);
    cudaOccDeviceState state;
    state.carveoutConfig = carveout;
    cudaOccResult result{};
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &function, &state, threads,
                                                kernel.shared_bytes) != CUDA_OCC_SUCCESS ||
        result.activeBlocksPerMultiprocessor == 0) {
      return std::nullopt;
    }
    const int warp = properties_.warpSize;
    const double warps = result.activeBlocksPerMultiprocessor * ((threads + warp - 1) / warp);
    return warps * warp / properties_.maxThreadsPerMultiProcessor;
  }

  cudaDeviceProp properties_;
  Library driver_{"libcuda.so.1"};
  std::map<std::string, Usage> launched_;
};

}  // namespace paceline::detail
