// The few calls whose cost the suite measures, as each API makes them. Errors are exceptions.
#pragma once

#include <cstddef>
#include <stdexcept>

namespace paceline::suites {

enum class Order { in, out };

// A queue of its own on the case's device, without profiling.
class Queue {
 public:
  Queue() = default;
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  virtual ~Queue() = default;

  // Queues one work-item of a kernel that does nothing.
  virtual void submit() = 0;

  // Returns when all kernels are done.
  virtual void wait() = 0;

  // Once: the device memory that copies go to and come from.
  virtual void allocate(std::size_t bytes) = 0;

  // Once: host memory that the device reaches directly. It lives as long as the queue.
  virtual void* pin(std::size_t /*bytes*/) { throw std::logic_error("this queue pins no memory"); }

  // These return when the copy is done.
  virtual void upload(const void* source, std::size_t bytes) = 0;
  virtual void download(void* target, std::size_t bytes) = 0;
};

}  // namespace paceline::suites
