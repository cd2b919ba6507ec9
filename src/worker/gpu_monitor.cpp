// Looks for other work on NVIDIA's GPUs, in pauses of the measured programs.
#include <algorithm>
#include <numeric>

#include "core/busy_gpu.hpp"
#include "process/interrupt.hpp"
#include "worker/gpu_watch.hpp"

namespace paceline {
namespace {

constexpr double long_look_seconds = 1.2;
constexpr double longest_look_seconds = 10;  // the driver keeps some 14 s
constexpr double seconds_between_long_looks = 10;
constexpr double most_seconds_to_a_period = 3;
constexpr unsigned long long smallest_context_bytes = 16 << 20;

// Memory also shows the processes of other containers.
bool is_held(const Nvml& nvml, unsigned gpu) {
  return nvml.used_bytes(gpu).value_or(smallest_context_bytes) >= smallest_context_bytes;
}

GpuState state_since(const Nvml& nvml, unsigned gpu, std::chrono::system_clock::time_point start) {
  const Clock::time_point deadline = after_seconds(most_seconds_to_a_period);
  std::optional<std::vector<double>> shares = nvml.busy_shares(gpu, start);
  while (shares && shares->empty() && Clock::now() < deadline) {
    sleep_unless_interrupted(0.02);
    shares = nvml.busy_shares(gpu, start);
  }
  if (!shares || shares->empty()) return GpuState::unknown;
  const double mean =
      std::reduce(shares->begin(), shares->end()) / static_cast<double>(shares->size());
  return mean > detail::most_share_of_other_work ? GpuState::busy : GpuState::idle;
}

GpuState state_in_pause(const Gpus& gpus, bool is_long, double sample_seconds) {
  const Nvml nvml;
  const bool are_held = std::ranges::any_of(gpus, [&](unsigned gpu) { return is_held(nvml, gpu); });
  // Processes that come and go may hold nothing just now, so a long look is never left out.
  if (!are_held && !is_long) return GpuState::idle;

  const auto start = std::chrono::system_clock::now();
  sleep_unless_interrupted(std::clamp(are_held ? sample_seconds : 0,
                                      is_long ? long_look_seconds : 0, longest_look_seconds));
  GpuState state = GpuState::idle;
  for (const unsigned gpu : gpus) state = std::max(state, state_since(nvml, gpu, start));
  return state;
}

}  // namespace

GpuState GpuMonitor::look(const Gpus& gpus, double sample_seconds) {
  const Clock::time_point start = Clock::now();
  const bool is_long = start >= next_long_look_ || start < end_of_suspicion_;
  const GpuState state = state_in_pause(gpus, is_long, sample_seconds);
  if (is_long) next_long_look_ = after_seconds(seconds_between_long_looks);
  if (state == GpuState::busy) end_of_suspicion_ = after_seconds(seconds_between_long_looks);
  const double seconds = seconds_since(start);
  next_cheap_look_ = after_seconds(4 * seconds);
  spent_seconds_ += seconds;
  return state;
}

}  // namespace paceline
