// Times work by CUDA events while the stream is held, so that the host's launch cost stays out.
//
// The holding kernel fills every multiprocessor. Kernels on other streams therefore cannot start
// before the release either, and the host's clock, read from the release until the whole device is
// idle, shows any work that the events missed.
#pragma once

#include <atomic>

#include "backends/cuda/check.cuh"
#include "backends/cuda/kept_pool.cuh"
#include "core/clock.hpp"
#include "core/device.hpp"
#include "meters/activity.hpp"

namespace paceline::detail {

constexpr int hold_threads = 512;
constexpr unsigned long long hold_limit_nanoseconds = 200'000'000;

// In host memory. Each hold has its own ticket, so that nothing needs resetting.
struct HoldSignals {
  unsigned started;
  unsigned released;
  unsigned expired;
};

__device__ unsigned finished_ticket;

__device__ inline unsigned long long device_nanoseconds() {
  unsigned long long now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

// Only the first block reads across the bus; the others watch it.
__global__ void __launch_bounds__(hold_threads)
    hold(volatile HoldSignals* signals, unsigned ticket) {
  if (threadIdx.x == 0) {
    volatile unsigned* finished = &finished_ticket;
    const volatile unsigned* awaited = blockIdx.x == 0 ? &signals->released : finished;
    if (blockIdx.x == 0) signals->started = ticket;
    const unsigned long long start = device_nanoseconds();
    while (*awaited != ticket) {
      if (device_nanoseconds() - start < hold_limit_nanoseconds) continue;
      signals->expired = ticket;
      break;
    }
    if (blockIdx.x == 0) *finished = ticket;
  }
  __syncthreads();
}

inline bool is_hold(const Activity& activity) {
  return activity.kernel && activity.kernel->name.starts_with("_ZN8paceline6detail4holdE");
}

class HeldTimer {
 public:
  HeldTimer(cudaStream_t stream, int multiprocessors) : stream_(stream) {
    check(cudaEventCreate(&start_));
    check(cudaEventCreate(&stop_));
    check(cudaHostAlloc(&signals_, sizeof *signals_, cudaHostAllocMapped));
    *signals_ = {};
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_, hold, hold_threads, 0));
    blocks_ *= multiprocessors;
  }

  DeviceTime time(FunctionRef<> work) {
    volatile HoldSignals* signals = signals_;
    hold<<<blocks_, hold_threads, 0, stream_>>>(signals_, ++ticket_);
    check(cudaEventRecord(start_, stream_));
    while (signals->started != ticket_ && cudaStreamQuery(stream_) == cudaErrorNotReady) {
    }
    const double queueing = host_seconds(work);
    check(cudaEventRecord(stop_, stream_));
    const KeptPool kept(pool_);
    const double on_host = host_seconds([&] {
      signals->released = ticket_;
      std::atomic_thread_fence(std::memory_order_seq_cst);
      check(cudaDeviceSynchronize());
    });
    check(cudaGetLastError());

    // The work waited for the device by itself, or queued more than a stream holds.
    if (signals->expired == ticket_) return {DeviceTime::Trust::never};
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_, stop_));
    DeviceTime time = checked_against_host(milliseconds * 1e-3, on_host, 40e-6);
    time.queueing_seconds = queueing;
    return time;
  }

 private:
  cudaStream_t stream_;
  cudaMemPool_t pool_ = default_pool();
  cudaEvent_t start_ = nullptr;
  cudaEvent_t stop_ = nullptr;
  HoldSignals* signals_ = nullptr;
  int blocks_ = 0;
  unsigned ticket_ = 0;
};

}  // namespace paceline::detail
