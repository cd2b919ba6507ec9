#include "core/gpu_monitor.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

#include "core/busy_gpu.hpp"
#include "core/host.hpp"

namespace paceline::detail {
namespace {

constexpr double batch_seconds = 1e-3;
constexpr double shortest_window_seconds = 0.02;

// A virtual machine's host can hold up one window as other work does, but seldom several in a row.
constexpr double sharing_patience_seconds = 0.1;

}  // namespace

void* GpuMonitor::word() {
  if (!word_) {
    word_.emplace(sizeof(std::uint64_t));
    device().launch_empty(word_->data());  // the first launch may compile its kernel
  }
  return word_->data();
}

double GpuMonitor::waiting_seconds() {
  if (device().facts().is_cpu) return 0;
  void* const target = word();
  device().finish();
  const double launch_seconds = host_seconds([&] { device().launch_empty(target); });
  return std::max(0.0, launch_seconds - device().facts().empty_launch_seconds);
}

GpuMonitor::Waits GpuMonitor::watch(double window_seconds, double piece_seconds,
                                    FunctionRef<double&> adjust) {
  const auto ping = [&] { device().ping(word()); };
  ping();  // it may compile its kernel, or clear up after another

  const double limit = device().facts().ping_seconds;
  Waits waits;
  const Stopwatch window;
  do {
    double waited = 0;
    const Stopwatch piece;
    do {
      channel_->keep_alive();
      double seconds = host_seconds(ping);
      if (seconds > limit) adjust(seconds);
      if (seconds > limit) waited += seconds;
    } while (piece.seconds() < piece_seconds);
    waits.pieces += 1;
    waits.disturbed_pieces += waited > most_share_of_other_work * piece_seconds ? 1 : 0;
  } while (window.seconds() < window_seconds);

  // The next sample finds the runtime as any kernel leaves it.
  device().launch_empty(word());
  return waits;
}

// Work that comes in bursts moves the median only if it falls in many samples.
bool GpuMonitor::is_busy(double sample_seconds) {
  const double piece_seconds = std::max(sample_seconds, batch_seconds);
  const double window_seconds =
      std::max(2 * piece_seconds, std::clamp(6 * piece_seconds, shortest_window_seconds, 1.0));
  double queued = host::queued_seconds();
  const auto without_wait_for_a_core = [&](double& seconds) {
    const double before = std::exchange(queued, host::queued_seconds());
    seconds -= queued - before;
  };
  const Waits waits = watch(window_seconds, piece_seconds, without_wait_for_a_core);
  return 4 * waits.disturbed_pieces > waits.pieces;
}

bool GpuMonitor::waited_for_idle(double sample_seconds) {
  if (!is_busy(sample_seconds)) return false;
  if (!since_busy_) since_busy_.emplace();
  const double patience = may_share_ ? sharing_patience_seconds : idle_gpu_patience_seconds;
  while (since_busy_->seconds() < patience) {
    if (!is_busy(sample_seconds)) return true;
  }
  if (!may_share_) throw std::runtime_error(busy_gpu_message);
  was_shared_ = true;
  return false;
}

void GpuMonitor::wait_until_idle() {
  if (is_watching()) waited_for_idle(batch_seconds);
  if (may_share_) since_busy_.reset();
}

// A short time is cheap to take again, even where the work has passed.
bool GpuMonitor::must_retake_after(double probe_seconds, double seconds) {
  if (!is_watching()) return false;
  if (watch(probe_seconds, probe_seconds, [](double& /*seconds*/) {}).disturbed_pieces > 0) {
    if (waited_for_idle(seconds)) return true;
    if (!was_shared_ && seconds < shortest_window_seconds && ++retakes_ <= 3) return true;
  }
  retakes_ = 0;
  since_busy_.reset();
  return false;
}

bool GpuMonitor::must_retake(double seconds) {
  return must_retake_after(seconds / 10, seconds);
}

// Periodic work can slip between brief probes. So samples 1, 2, 4, 8 and so on are followed by a
// probe that is longer than they are, and any run of over half of the samples has one of these.
bool GpuMonitor::must_retake_sample(double seconds) {
  const bool is_thorough = std::has_single_bit(kept_samples_ + 1);
  if (is_thorough ? must_retake_after(1.5 * seconds, seconds) : must_retake(seconds)) return true;
  ++kept_samples_;
  return false;
}

}  // namespace paceline::detail
