// Gathers writes that come faster than a disk should be asked to commit them.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "process/spawn.hpp"

namespace paceline {

class WriteQueue {
 public:
  using Work = std::function<void()>;

  // `commit` runs its argument as one transaction. Another thread may call it.
  explicit WriteQueue(std::function<void(const Work&)> commit);
  WriteQueue(const WriteQueue&) = delete;
  WriteQueue& operator=(const WriteQueue&) = delete;
  ~WriteQueue();

  // Commits at once, or in a long burst within a fifth of a second. A later call may then throw.
  void push(Work work);

  // Commits what waits, and keeps the other thread out for as long as the lock is held.
  std::unique_lock<std::recursive_mutex> drain();

  // Drains every queue of this process.
  static void drain_all();

 private:
  void commit_waiting();
  void commit_regularly();

  std::function<void(const Work&)> commit_;
  std::recursive_mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<Work> waiting_;
  std::exception_ptr error_;      // of the other thread, until it is thrown here
  Clock::time_point paid_until_;  // each commit at once moves it on by one interval
  bool is_closing_ = false;
  std::thread committer_;
};

}  // namespace paceline
