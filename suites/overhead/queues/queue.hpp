// The few calls whose cost the suite measures, as each API makes them. Errors are exceptions.
#pragma once

#include <cstddef>

namespace paceline::suites {

enum class Order { in, out };

enum class Events {
  usual,  // as the API's plainest call has it: SYCL makes an event, and the others make none
  none,
  each,  // every command makes one, and a wait is for all of those
};

// A queue of its own on the case's device, without profiling. One thread uses it at a time.
class Queue {
 public:
  Queue() = default;
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  virtual ~Queue() = default;

  // Before the first command of a thread that has not made the queue.
  virtual void enter_thread() {}

  // Once each: the queue's device memory, and host memory that the device reaches directly. They
  // live as long as the queue.
  virtual void allocate(std::size_t bytes) = 0;
  virtual void* pin(std::size_t bytes) = 0;

  // These only queue a command. The kernels have one work-item: `submit`'s does nothing, and
  // `count`'s adds 1 to the first 32-bit word of the device memory. Offsets are into that memory.
  virtual void submit() = 0;
  virtual void count() = 0;
  virtual void write(std::size_t to, const void* source, std::size_t bytes) = 0;
  virtual void read(void* target, std::size_t from, std::size_t bytes) = 0;
  virtual void copy(std::size_t to, std::size_t from, std::size_t bytes) = 0;

  // Once: records a graph of so many calls of `count`, one after the other. It skips the case if
  // the device has no graphs. The graph is queued by `replay`, but not again before a wait.
  virtual void record(long kernels) = 0;
  virtual void replay() = 0;

  // Returns when all commands are done.
  virtual void wait() = 0;

  void upload(const void* source, std::size_t bytes, std::size_t to = 0) {
    write(to, source, bytes);
    wait();
  }
  void download(void* target, std::size_t bytes, std::size_t from = 0) {
    read(target, from, bytes);
    wait();
  }
};

}  // namespace paceline::suites
