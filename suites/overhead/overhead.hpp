// What the benchmarks of the suite share: the queue of this build's API, and their parameters.
#pragma once

#include <memory>
#include <paceline/paceline.hpp>
#include <string>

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
inline std::unique_ptr<Queue> open_backend_queue(Order /*order*/, Events /*events*/) {
  Case::skip("the back end has no queue");
}

}  // namespace paceline::suites
#endif

#define OVERHEAD_BACKENDS backends({"opencl", "cuda", "sycl"})

namespace paceline::suites {

// Calls in one sample, where each takes microseconds: enough to hide the cost of the clock.
inline constexpr long waited_batch = 16;

inline std::unique_ptr<Queue> open_queue(Order order, Events events = Events::usual) {
  return replaceable("OpenQueue", open_backend_queue)(order, events);
}

// For a parameter that is one of two words.
inline bool is_first_of(const Case& c, const std::string& name, const std::string& first,
                        const std::string& second) {
  const std::string word = c.text(name);
  if (word == first || word == second) return word == first;
  Case::refuse(name + "=" + word + ": it is " + first + " or " + second);
}

inline Order order_of(const Case& c) {
  return is_first_of(c, "order", "in", "out") ? Order::in : Order::out;
}

// Whether the wait is inside the time.
inline bool is_until_done(const Case& c) {
  return !is_first_of(c, "until", "queued", "done");
}

// A driver's queue holds about a thousand commands. Once it is full, submitting waits.
inline long queued_count(const Case& c, const std::string& name) {
  const long count = c.param(name);
  if (count >= 1 && count <= 256) return count;
  Case::refuse(name + "=" + c.text(name) +
               ": it is from 1 to 256, since a full queue makes the host wait");
}

}  // namespace paceline::suites
