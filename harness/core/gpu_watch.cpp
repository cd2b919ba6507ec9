#include "core/gpu_watch.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/host.hpp"

namespace paceline::detail {
namespace {

// A desktop's display takes less than this of a GPU.
constexpr double most_waiting_share = 0.05;
constexpr double shortest_window_seconds = 0.02;
constexpr double idle_patience_seconds = 2;

// Calls `launch` throughout the window, and adds up the calls that took longer than `limit`.
double seconds_in_slow_launches(double window_seconds, double limit, FunctionRef<> launch) {
  double slow = 0;
  for (const Stopwatch stopwatch;;) {
    const double seconds = host_seconds(launch);
    if (seconds > limit) slow += seconds;
    if (stopwatch.seconds() >= window_seconds) return slow;
  }
}

}  // namespace

void GpuWatch::launch() {
  if (!word_) word_.emplace(sizeof(std::uint64_t));
  device().fill_words(word_->data(), 1, 0);
  device().finish();
}

// A quick look, which a delay on the host can mislead.
bool GpuWatch::launches_wait(double window_seconds) {
  if (!word_) launch();  // the first may compile its kernel
  const DeviceFacts& facts = device().facts();
  const double limit = std::max(facts.empty_launch_seconds, facts.ping_seconds);
  watched_seconds_ += window_seconds;
  return seconds_in_slow_launches(window_seconds, limit, [&] { launch(); }) >
         most_waiting_share * window_seconds;
}

bool GpuWatch::is_busy(double window_seconds) {
  channel_->keep_alive();
  launch();
  const auto ping = [&] { device().ping(word_->data()); };
  ping();  // it may clear up after the launch
  const double queued = host::queued_seconds();
  const Stopwatch stopwatch;
  const double slow = seconds_in_slow_launches(window_seconds, device().facts().ping_seconds, ping);
  const double watched = stopwatch.seconds();
  const double for_cores = host::queued_seconds() - queued;
  launch();  // leaves the runtime as any kernel does
  return slow - for_cores > most_waiting_share * watched;
}

bool GpuWatch::waited_for_idle(double window_seconds) {
  if (!is_busy(window_seconds)) return false;
  was_shared_ = may_share_;
  if (may_share_) return false;
  watched_seconds_ = 0;
  if (!since_busy_) since_busy_.emplace();
  while (since_busy_->seconds() < idle_patience_seconds) {
    if (!is_busy(window_seconds)) return true;
  }
  throw std::runtime_error(
      "another process keeps using the GPU, and its work would count in the time; stop it, choose "
      "another --device, or accept a flagged time with --shared-gpu");
}

void GpuWatch::wait_until_idle() {
  if (is_watching()) waited_for_idle(shortest_window_seconds);
}

// Work that comes in bursts moves the median only if it falls in most samples. So the first look
// lasts two samples, and after a wait the GPU must be idle for four.
bool GpuWatch::must_retake(double seconds) {
  if (!is_watching()) return false;
  const double look = std::max(seconds / 10, 2 * seconds - watched_seconds_);
  if (launches_wait(std::min(look, 0.1)) &&
      waited_for_idle(std::clamp(4 * seconds, shortest_window_seconds, 1.0))) {
    return true;
  }
  since_busy_.reset();
  return false;
}

}  // namespace paceline::detail
