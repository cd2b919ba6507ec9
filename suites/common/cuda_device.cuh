// What CUDA variants need of the device: its size, working memory, and its errors as exceptions.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

namespace paceline::suites {

inline void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(error));
}

inline int multiprocessors() {
  static const int count = [] {
    int device = 0;
    int value = 0;
    check(cudaGetDevice(&device));
    check(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, device));
    return value;
  }();
  return count;
}

// Device memory that only grows. A case's first call, which is not timed, allocates it.
class Workspace {
 public:
  Workspace() = default;
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() { cudaFree(memory_); }

  void* at_least(std::size_t bytes) {
    if (bytes <= bytes_) return memory_;
    void* larger = nullptr;
    check(cudaMalloc(&larger, bytes));
    cudaFree(memory_);
    bytes_ = bytes;
    return memory_ = larger;
  }

 private:
  void* memory_ = nullptr;
  std::size_t bytes_ = 0;
};

// Neighbouring elements that one instruction moves: 16 bytes, unless `Count` says less.
template <typename Real, int Count = 16 / sizeof(Real)>
struct alignas(Count * sizeof(Real)) Pack {
  static constexpr int size = Count;
  Real at[Count];
};

__host__ __device__ constexpr long divide_up(long count, long step) {
  return (count + step - 1) / step;
}

}  // namespace paceline::suites
