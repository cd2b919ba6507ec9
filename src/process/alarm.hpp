// Calls a function after so many seconds, from another thread.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "process/spawn.hpp"

namespace paceline {

// The alarm is cancelled when its last copy is destroyed.
using Alarm = std::shared_ptr<void>;

inline Alarm set_real_alarm(double seconds, std::function<void()> ring) {
  return std::make_shared<std::jthread>(
      [end = after_seconds(seconds), ring = std::move(ring)](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        if (!std::condition_variable_any().wait_until(lock, stop, end,
                                                      [&] { return stop.stop_requested(); })) {
          ring();
        }
      });
}

}  // namespace paceline
