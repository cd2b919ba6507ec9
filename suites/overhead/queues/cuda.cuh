// The CUDA runtime. It has no out-of-order stream, so independent kernels take turns on several.
#pragma once

#include <memory>
#include <vector>

#include "../../common/cuda_device.cuh"
#include "queue.hpp"

namespace paceline::suites {

static __global__ void empty_kernel() {}

class CudaQueue : public Queue {
 public:
  explicit CudaQueue(Order order) : streams_(order == Order::in ? 1 : 4) {
    for (cudaStream_t& each : streams_) {
      check(cudaStreamCreateWithFlags(&each, cudaStreamNonBlocking));
    }
  }
  ~CudaQueue() override {
    cudaFree(memory_);
    cudaFreeHost(pinned_);
    for (cudaStream_t each : streams_) cudaStreamDestroy(each);
  }

  void submit() override {
    empty_kernel<<<1, 1, 0, streams_[submitted_++ % streams_.size()]>>>();
    check(cudaGetLastError());
  }
  void wait() override {
    for (std::size_t i = 0; i < streams_.size() && i < submitted_; ++i) {
      check(cudaStreamSynchronize(streams_[i]));
    }
    submitted_ = 0;
  }

  void allocate(std::size_t bytes) override { check(cudaMalloc(&memory_, bytes)); }
  void* pin(std::size_t bytes) override {
    check(cudaMallocHost(&pinned_, bytes));
    return pinned_;
  }
  void upload(const void* source, std::size_t bytes) override {
    copy(memory_, source, bytes, cudaMemcpyHostToDevice);
  }
  void download(void* target, std::size_t bytes) override {
    copy(target, memory_, bytes, cudaMemcpyDeviceToHost);
  }

 private:
  void copy(void* target, const void* source, std::size_t bytes, cudaMemcpyKind kind) {
    check(cudaMemcpyAsync(target, source, bytes, kind, streams_.front()));
    check(cudaStreamSynchronize(streams_.front()));
  }

  std::vector<cudaStream_t> streams_;
  std::size_t submitted_ = 0;  // since the last wait
  void* memory_ = nullptr;
  void* pinned_ = nullptr;
};

inline std::unique_ptr<Queue> open_backend_queue(Order order) {
  return std::make_unique<CudaQueue>(order);
}

}  // namespace paceline::suites
