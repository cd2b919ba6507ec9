#include "store/write_queue.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace paceline {
namespace {

constexpr std::chrono::milliseconds commit_interval(200);
constexpr int commits_in_a_burst = 20;

std::mutex queues_mutex;
std::set<WriteQueue*> all_queues;

}  // namespace

WriteQueue::WriteQueue(std::function<void(const Work&)> commit) : commit_(std::move(commit)) {
  const std::lock_guard lock(queues_mutex);
  all_queues.insert(this);
}

WriteQueue::~WriteQueue() {
  {
    const std::scoped_lock lock(queues_mutex, mutex_);
    all_queues.erase(this);
    is_closing_ = true;
  }
  changed_.notify_one();
  if (committer_.joinable()) committer_.join();
}

void WriteQueue::push(Work work) {
  const std::lock_guard lock(mutex_);
  waiting_.push_back(std::move(work));
  const Clock::time_point now = Clock::now();
  if (error_ || paid_until_ < now + commits_in_a_burst * commit_interval) {
    paid_until_ = std::max(paid_until_, now) + commit_interval;
    drain();
    return;
  }
  if (!committer_.joinable()) committer_ = std::thread([this] { commit_regularly(); });
  changed_.notify_one();
}

std::unique_lock<std::recursive_mutex> WriteQueue::drain() {
  std::unique_lock lock(mutex_);
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  commit_waiting();
  return lock;
}

void WriteQueue::drain_all() {
  const std::lock_guard lock(queues_mutex);
  for (WriteQueue* queue : all_queues) queue->drain();
}

void WriteQueue::commit_waiting() {
  if (waiting_.empty()) return;
  const std::vector<Work> batch = std::exchange(waiting_, {});
  commit_([&] {
    for (const Work& work : batch) work();
  });
}

void WriteQueue::commit_regularly() {
  std::unique_lock lock(mutex_);
  for (bool is_last = false; !is_last;) {
    changed_.wait(lock, [this] { return is_closing_ || !waiting_.empty(); });
    is_last = changed_.wait_for(lock, commit_interval, [this] { return is_closing_; });
    try {
      commit_waiting();
    } catch (const std::exception&) {
      error_ = std::current_exception();
    }
  }
}

}  // namespace paceline
