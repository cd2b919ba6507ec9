// Calls a function after so many seconds, from another thread.
#pragma once

#include <functional>
#include <future>
#include <memory>
#include <thread>

#include "process/spawn.hpp"

namespace paceline {

// The alarm is cancelled when its last copy is destroyed.
using Alarm = std::shared_ptr<void>;

// Android's libc++ has no std::jthread.
class AlarmThread {
 public:
  AlarmThread(double seconds, std::function<void()> ring)
      : thread_([end = after_seconds(seconds), ring = std::move(ring),
                 cancelled = cancel_.get_future()] {
          if (cancelled.wait_until(end) == std::future_status::timeout) ring();
        }) {}
  AlarmThread(const AlarmThread&) = delete;
  AlarmThread& operator=(const AlarmThread&) = delete;
  ~AlarmThread() {
    cancel_.set_value();
    thread_.join();
  }

 private:
  std::promise<void> cancel_;
  std::thread thread_;
};

inline Alarm set_real_alarm(double seconds, std::function<void()> ring) {
  return std::make_shared<AlarmThread>(seconds, std::move(ring));
}

}  // namespace paceline
