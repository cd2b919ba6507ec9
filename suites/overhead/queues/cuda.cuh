// The CUDA runtime. It has no out-of-order stream, so independent kernels take turns on several.
#pragma once

#include <memory>
#include <vector>

#include "../../common/cuda_device.cuh"
#include "queue.hpp"

namespace paceline::suites {

static __global__ void empty_kernel() {}

static __global__ void counting_kernel(unsigned* counter) {
  ++*counter;
}

class CudaQueue : public Queue {
 public:
  CudaQueue(Order order, Events events)
      : streams_(order == Order::in ? 1 : 4), makes_events_(events == Events::each) {
    for (cudaStream_t& each : streams_) {
      check(cudaStreamCreateWithFlags(&each, cudaStreamNonBlocking));
    }
  }
  ~CudaQueue() override {
    if (graph_ != nullptr) cudaGraphExecDestroy(graph_);
    cudaFree(memory_);
    cudaFreeHost(pinned_);
    for (cudaStream_t each : streams_) cudaStreamDestroy(each);
  }

  void enter_thread() override { check(cudaSetDevice(device_)); }

  void allocate(std::size_t bytes) override { check(cudaMalloc(&memory_, bytes)); }
  void* pin(std::size_t bytes) override {
    check(cudaMallocHost(&pinned_, bytes));
    return pinned_;
  }

  void submit() override {
    empty_kernel<<<1, 1, 0, next_stream()>>>();
    queued(cudaGetLastError());
  }
  void count() override {
    counting_kernel<<<1, 1, 0, next_stream()>>>(reinterpret_cast<unsigned*>(memory_));
    queued(cudaGetLastError());
  }
  void write(std::size_t to, const void* source, std::size_t bytes) override {
    queued(cudaMemcpyAsync(memory_ + to, source, bytes, cudaMemcpyHostToDevice, next_stream()));
  }
  void read(void* target, std::size_t from, std::size_t bytes) override {
    queued(cudaMemcpyAsync(target, memory_ + from, bytes, cudaMemcpyDeviceToHost, next_stream()));
  }
  void copy(std::size_t to, std::size_t from, std::size_t bytes) override {
    queued(cudaMemcpyAsync(memory_ + to, memory_ + from, bytes, cudaMemcpyDeviceToDevice,
                           next_stream()));
  }

  void record(long kernels) override {
    check(cudaStreamBeginCapture(streams_.front(), cudaStreamCaptureModeThreadLocal));
    for (long i = 0; i < kernels; ++i) count();
    cudaGraph_t captured = nullptr;
    check(cudaStreamEndCapture(streams_.front(), &captured));
    check(cudaGraphInstantiateWithFlags(&graph_, captured, 0));
    check(cudaGraphDestroy(captured));
  }
  void replay() override { queued(cudaGraphLaunch(graph_, next_stream())); }

  void wait() override {
    for (cudaEvent_t event : events_) {
      check(cudaEventSynchronize(event));
      check(cudaEventDestroy(event));
    }
    for (std::size_t i = 0; !makes_events_ && i < streams_.size() && i < commands_; ++i) {
      check(cudaStreamSynchronize(streams_[i]));
    }
    events_.clear();
    commands_ = 0;
  }

 private:
  cudaStream_t next_stream() const { return streams_[commands_ % streams_.size()]; }

  void queued(cudaError_t outcome) {
    check(outcome);
    if (makes_events_) {
      check(cudaEventCreateWithFlags(&events_.emplace_back(), cudaEventDisableTiming));
      check(cudaEventRecord(events_.back(), next_stream()));
    }
    ++commands_;
  }

  int device_ = current_device();
  std::vector<cudaStream_t> streams_;
  bool makes_events_;
  std::vector<cudaEvent_t> events_;
  std::size_t commands_ = 0;  // since the last wait
  char* memory_ = nullptr;
  void* pinned_ = nullptr;
  cudaGraphExec_t graph_ = nullptr;
};

inline std::unique_ptr<Queue> open_backend_queue(Order order, Events events) {
  return std::make_unique<CudaQueue>(order, events);
}

}  // namespace paceline::suites
