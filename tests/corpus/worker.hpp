// A thread that lives as long as a case, and does one job whenever it is asked to.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace corpus {

class Worker {
 public:
  explicit Worker(std::function<void()> job)
      : job_(std::move(job)), thread_([this](const std::stop_token& stop) { serve(stop); }) {}

  // Requests that arrive while it is busy are served by one further job.
  void ask() {
    const std::scoped_lock lock(mutex_);
    ++asked_;
    changed_.notify_all();
  }

  void wait() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return served_ == asked_; });
  }

 private:
  void serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return served_ < asked_; })) {
      const long serving = asked_;
      lock.unlock();
      job_();
      lock.lock();
      served_ = serving;
      changed_.notify_all();
    }
  }

  std::function<void()> job_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  long asked_ = 0;
  long served_ = 0;
  std::jthread thread_;  // last, so that it ends before what it uses
};

}  // namespace corpus
