#include "measure/gpu_lookout.hpp"

#include <algorithm>

#include "core/busy_gpu.hpp"
#include "process/interrupt.hpp"

namespace paceline {
namespace {

constexpr double long_look_seconds = 1.2;
constexpr double seconds_between_long_looks = 10;
constexpr double longest_look_seconds = 3;  // a driver that has no whole period by then keeps none
constexpr unsigned long long smallest_context_bytes = 16 << 20;

// Memory also shows the processes of other containers.
bool is_held(const Nvml& nvml, unsigned gpu) {
  return nvml.used_bytes(gpu).value_or(smallest_context_bytes) >= smallest_context_bytes;
}

bool has_work(const Nvml& nvml, const Gpus& gpus, double least_seconds) {
  const auto start = std::chrono::system_clock::now();
  const Clock::time_point deadline = after_seconds(longest_look_seconds);
  sleep_unless_interrupted(least_seconds);
  return std::ranges::any_of(gpus, [&](unsigned gpu) {
    std::optional<std::vector<double>> shares = nvml.busy_shares(gpu, start);
    while (shares && shares->empty() && Clock::now() < deadline) {
      sleep_unless_interrupted(0.02);
      shares = nvml.busy_shares(gpu, start);
    }
    const auto is_spoiled = [](double share) { return share > detail::most_share_of_other_work; };
    return shares && detail::spoils_the_median(std::ranges::count_if(*shares, is_spoiled),
                                               std::ssize(*shares));
  });
}

}  // namespace

bool GpuLookout::finds_work(const Gpus& gpus) {
  const Clock::time_point start = Clock::now();
  const bool is_long = start >= next_long_look_ || start < end_of_suspicion_;
  const Nvml nvml;
  // Processes that come and go may hold nothing just now, so a long look is never left out.
  const bool may_have_work =
      is_long || std::ranges::any_of(gpus, [&](unsigned gpu) { return is_held(nvml, gpu); });
  const bool found = may_have_work && has_work(nvml, gpus, is_long ? long_look_seconds : 0);
  if (is_long) next_long_look_ = after_seconds(seconds_between_long_looks);
  if (found) end_of_suspicion_ = after_seconds(seconds_between_long_looks);
  next_cheap_look_ = after_seconds(4 * seconds_since(start));
  return found;
}

}  // namespace paceline
