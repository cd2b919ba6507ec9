// What CUDA variants need of the device: its size, working memory, and its errors as exceptions.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace paceline::suites {

inline void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(error));
}

inline int current_device() {
  int device = 0;
  check(cudaGetDevice(&device));
  return device;
}

inline int device_attribute(cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, current_device()));
  return value;
}

inline int multiprocessors() {
  static const int count = device_attribute(cudaDevAttrMultiProcessorCount);
  return count;
}

// 90 for a kernel that was compiled for sm_90, whichever device runs it.
template <typename Kernel>
int compiled_generation(Kernel kernel) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel));
  return attributes.ptxVersion;
}

// More than 48 KiB of shared memory have to be asked for.
template <typename Kernel>
Kernel with_shared_bytes(Kernel kernel, int bytes) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  return kernel;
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

// A table that the host has made. It has arrived when the constructor returns.
template <typename T>
class DeviceCopy {
 public:
  explicit DeviceCopy(const std::vector<T>& values)
      : size_(values.size()), data_(static_cast<T*>(memory_.at_least(size_ * sizeof(T)))) {
    check(cudaMemcpy(data_, values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
    check(cudaDeviceSynchronize());
  }

  long size() const { return size_; }
  T* data() const { return data_; }

 private:
  Workspace memory_;
  long size_;
  T* data_;
};

// Neighbouring elements that one instruction moves: 16 bytes, unless `Count` says less.
template <typename Real, int Count = 16 / sizeof(Real)>
struct alignas(Count * sizeof(Real)) Pack {
  static constexpr int size = Count;
  Real at[Count];
};

template <int Count, typename Real>
__device__ const Pack<Real, Count>& pack_at(const Real* first) {
  return *reinterpret_cast<const Pack<Real, Count>*>(first);
}

template <int Count, typename Real>
__device__ Pack<Real, Count>& pack_at(Real* first) {
  return *reinterpret_cast<Pack<Real, Count>*>(first);
}

// For data that is read once: it is the first to leave the caches.
template <int Count, typename Real>
__device__ Pack<Real, Count> read_once(const Real* first) {
  using Word = std::conditional_t<Count == 1, Real, uint4>;
  static_assert(sizeof(Word) == sizeof(Pack<Real, Count>));
  const Word word = __ldcs(reinterpret_cast<const Word*>(first));
  Pack<Real, Count> pack;
  memcpy(&pack, &word, sizeof pack);
  return pack;
}

__host__ __device__ constexpr long divide_up(long count, long step) {
  return (count + step - 1) / step;
}

}  // namespace paceline::suites
