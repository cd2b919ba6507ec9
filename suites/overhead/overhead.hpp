// What the benchmarks of the suite share: the queue of this build's API, and their parameters.
#pragma once

#include <memory>
#include <paceline/paceline.hpp>
#include <stdexcept>

#include "queues/queue.hpp"

#if defined(__CUDACC__)
#include "queues/cuda.cuh"
#elif defined(PACELINE_BACKEND_OPENCL)
#include "queues/opencl.hpp"
#elif defined(PACELINE_BACKEND_SYCL)
#include "queues/sycl.hpp"
#else
namespace paceline::suites {

// This build only describes the benchmarks.
inline std::unique_ptr<Queue> open_backend_queue(Order /*order*/) {
  Case::skip("the back end has no queue");
}

}  // namespace paceline::suites
#endif

#define OVERHEAD_BACKENDS backends({"opencl", "cuda", "sycl"})

namespace paceline::suites {

// Calls in one sample, where each takes microseconds: enough to hide the cost of the clock.
inline constexpr long waited_batch = 16;

inline std::unique_ptr<Queue> open_queue(Order order) {
  return replaceable("OpenQueue", open_backend_queue)(order);
}

inline Order order_of(const Case& c) {
  const std::string order = c.text("order");
  if (order == "in") return Order::in;
  if (order == "out") return Order::out;
  throw std::runtime_error("order=" + order + ": it is in or out");
}

// A driver's queue holds about a thousand commands. Once it is full, submitting waits.
inline long kernels_of(const Case& c) {
  const long kernels = c.param("kernels");
  if (kernels >= 1 && kernels <= 256) return kernels;
  throw std::runtime_error("kernels=" + c.text("kernels") +
                           ": it is from 1 to 256, since a full queue makes the host wait");
}

}  // namespace paceline::suites
