// Measures how much more CUDA's events show than the kernels between them take.
//
// CUPTI gives a kernel's own time, but tracing slows a kernel of many blocks by up to 8%, and a
// graph of short kernels by more. So only a kernel that writes one word is traced. What events show
// for that kernel beyond CUPTI's time is the gap, which is the same around any other.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "backends/cuda/held_timer.cuh"
#include "meters/cupti.hpp"

namespace paceline::detail {

__device__ unsigned written_word;

__global__ void write_word() {
  written_word = 0;
}

class GapMeter {
 public:
  GapMeter(cudaStream_t stream, HeldTimer& timer, const Cupti& cupti)
      : stream_(stream), timer_(&timer) {
    launch(1);  // loading the kernel waits for the device, and so would outlast a hold
    check(cudaDeviceSynchronize());
    own_seconds_ = traced_seconds(cupti);
  }

  // The gaps move by about 0.2 µs in the life of a process, so they are measured each time.
  std::optional<LaunchGaps> measure() {
    if (!own_seconds_) return std::nullopt;
    const std::optional<double> one = time_launches(1, 15);
    const std::optional<double> batch = time_launches(batch_launches, 3);
    if (one && batch) {
      const double period = (*batch - *one) / (batch_launches - 1);
      last_ = {std::max(*one - *own_seconds_, 0.0), std::max(period - *own_seconds_, 0.0)};
    }
    return last_;
  }

 private:
  static constexpr int batch_launches = 48;

  void launch(int count) const {
    for (int made = 0; made < count; ++made) write_word<<<1, 1, 0, stream_>>>();
  }

  // The clock ticks in steps of 32 ns or more, which a mean smooths. Another process's turn only
  // adds time, so the slowest third is left out.
  static std::optional<double> mean_of_quickest(std::vector<double> times) {
    if (times.empty()) return std::nullopt;
    std::ranges::sort(times);
    times.resize(times.size() - times.size() / 3);
    double total = 0;
    for (const double seconds : times) total += seconds;
    return total / static_cast<double>(times.size());
  }

  // The host's clock is not asked: these launches cannot escape the events.
  std::optional<double> time_launches(int count, int repeats) {
    std::vector<double> times;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      const DeviceTime time = timer_->time([&] { launch(count); });
      if (time.trust != DeviceTime::Trust::never) times.push_back(time.seconds);
    }
    return mean_of_quickest(times);
  }

  std::optional<double> traced_seconds(const Cupti& cupti) {
    if (!cupti.trace([] {})) return std::nullopt;
    constexpr int batches = 12;
    const auto activities = cupti.trace([&] { time_launches(batch_launches, batches); });
    if (!activities) return std::nullopt;
    // Where the clock's steps are as long as the kernel, only the mean of all tells its time.
    constexpr double interrupted_nanoseconds = 20e3;
    double total = 0;
    int count = 0;
    for (const Activity& each : *activities) {
      const auto nanoseconds = static_cast<double>(each.end - each.start);
      if (is_hold(each) || each.start == 0 || nanoseconds > interrupted_nanoseconds) continue;
      total += 1e-9 * nanoseconds;
      ++count;
    }
    if (2 * count < batches * batch_launches) return std::nullopt;
    return total / count;
  }

  cudaStream_t stream_;
  HeldTimer* timer_;
  std::optional<double> own_seconds_;
  std::optional<LaunchGaps> last_;
};

}  // namespace paceline::detail
