#include "meters/energy.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <thread>

#include "core/clock.hpp"

namespace paceline::detail {
namespace {

// A step's moment is known to about 5 ms, and the parts of a long call may differ in power.
double least_counted_seconds(double batch_seconds) {
  return std::max(0.25, 5 * batch_seconds);
}

std::optional<double> watch_counter(const NvidiaGpu& gpu, double batch_seconds,
                                    const std::atomic<bool>& is_loaded) {
  const double patience_seconds = 4 * energy_seconds(batch_seconds);
  EnergySteps steps(batch_seconds);
  const Stopwatch stopwatch;
  while (is_loaded && !steps.watts() && stopwatch.seconds() < patience_seconds) {
    const std::optional<double> joules = gpu.joules();
    if (!joules) break;
    steps.read(stopwatch.seconds(), *joules);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return steps.watts();
}

}  // namespace

double energy_seconds(double batch_seconds) {
  return 0.25 + least_counted_seconds(batch_seconds);
}

void EnergySteps::read(double seconds, double joules) {
  if (steps_.empty() || joules != steps_.back().joules) steps_.push_back({seconds, joules});
}

// The load starts within the first step, and the power still rises in the second.
std::optional<double> EnergySteps::watts() const {
  constexpr std::size_t first = 2;
  constexpr std::size_t fewest_steps = 3;
  if (steps_.size() <= first + fewest_steps) return std::nullopt;
  const double seconds = steps_.back().seconds - steps_[first].seconds;
  const double joules = steps_.back().joules - steps_[first].joules;
  if (seconds < least_counted_seconds(batch_seconds_) || joules <= 0) return std::nullopt;
  return joules / seconds;
}

std::optional<Energy> measure_energy(const NvidiaGpu& gpu, FunctionRef<> batch,
                                     double batch_seconds, long calls) {
  std::atomic<bool> is_loaded = true;
  auto watching =
      std::async(std::launch::async, [&] { return watch_counter(gpu, batch_seconds, is_loaded); });
  const Stopwatch stopwatch;
  double batches = 0;
  const auto is_kept_busy = [&] { return batches * batch_seconds >= 0.9 * stopwatch.seconds(); };
  while (is_loaded && watching.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    batch();
    ++batches;
    is_loaded = is_kept_busy() || stopwatch.seconds() < 0.1;
  }
  const double seconds = stopwatch.seconds();
  const std::optional<double> watts = watching.get();
  if (!watts || !is_loaded) return std::nullopt;
  return Energy{*watts, *watts * seconds / (batches * static_cast<double>(calls))};
}

}  // namespace paceline::detail
