// Right CUDA kernels, and owners of CUDA's handles, for the corpus's .cu files.
#pragma once

#include <memory>

#include "problems.hpp"

namespace corpus {

inline constexpr int block = 256;
inline constexpr int blocks = (n + block - 1) / block;

static __global__ void twice(long count, const float* x, float* y) {
  const long i = blockIdx.x * block + threadIdx.x;
  if (i < count) y[i] = 2 * x[i];
}

// A block for each row, and a thread for each column.
static __global__ void add_to_rows(const float* x, float* sums) {
  atomicAdd(&sums[blockIdx.x], x[blockIdx.x * blockDim.x + threadIdx.x]);
}

// Device memory that paceline knows nothing of.
template <typename T>
std::shared_ptr<T> zeroed(long count) {
  T* memory = nullptr;
  cudaMalloc(&memory, count * sizeof(T));
  cudaMemset(memory, 0, count * sizeof(T));
  cudaDeviceSynchronize();
  return {memory, [](T* owned) { cudaFree(owned); }};
}

// A stream that waits for no other.
class SideStream {
 public:
  SideStream() { cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking); }
  SideStream(const SideStream&) = delete;
  SideStream& operator=(const SideStream&) = delete;
  ~SideStream() {
    cudaStreamSynchronize(stream_);
    cudaStreamDestroy(stream_);
  }

  cudaStream_t get() const { return stream_; }

 private:
  cudaStream_t stream_ = nullptr;
};

}  // namespace corpus
