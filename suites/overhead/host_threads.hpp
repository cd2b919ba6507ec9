// Threads that wait between calls, so that no call pays for starting them.
#pragma once

#include <barrier>
#include <exception>
#include <functional>
#include <thread>
#include <utility>
#include <vector>

namespace paceline::suites {

class HostThreads {
 public:
  // The caller of `run` is thread 0.
  HostThreads(long count, std::function<void(long thread)> work)
      : work_(std::move(work)), errors_(count), meeting_(count) {
    for (long thread = 1; thread < count; ++thread) {
      others_.emplace_back([this, thread] {
        while (take_part(thread)) {
        }
      });
    }
  }
  HostThreads(const HostThreads&) = delete;
  HostThreads& operator=(const HostThreads&) = delete;
  ~HostThreads() {
    is_ending_ = true;
    take_part(0);
    for (std::thread& thread : others_) thread.join();
  }

  // All do their work once, at the same time. What one of them throws is thrown here.
  void run() {
    take_part(0);
    for (std::exception_ptr& error : errors_) {
      if (error) std::rethrow_exception(std::exchange(error, nullptr));
    }
  }

 private:
  bool take_part(long thread) {
    meeting_.arrive_and_wait();
    if (is_ending_) return false;
    try {
      work_(thread);
    } catch (...) {
      errors_[thread] = std::current_exception();
    }
    meeting_.arrive_and_wait();
    return true;
  }

  std::function<void(long)> work_;
  std::vector<std::exception_ptr> errors_;
  std::barrier<> meeting_;
  bool is_ending_ = false;
  std::vector<std::thread> others_;
};

}  // namespace paceline::suites
