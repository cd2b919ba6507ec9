#include "meters/launch_floor.hpp"

#include <algorithm>
#include <vector>

namespace paceline::detail {

double launch_floor(Arrays& arrays, Channel& channel, GpuMonitor& gpu, const CallProfile& profile,
                    const Method& method, const LaunchGaps& gaps) {
  constexpr long most_launches = 256;  // of a sample; a longer call is scaled up from this many
  const long launches = std::max(profile.launches_in_series, 1L);
  const long timed_launches = std::min(launches, most_launches);
  const Method timed{std::min(method.batch, most_launches / timed_launches), method.device_clock};

  const DeviceMemory word(sizeof(std::uint64_t));
  const std::function<void()> call =
      device().empty_call(word.data(), timed_launches, profile.is_graph);
  const auto work = [&](long calls) {
    for (long made = 0; made < calls; ++made) call();
  };
  call();  // it may compile or load its kernel
  device().finish();

  Sampler sampler(arrays, channel, gpu, work);
  std::vector<double> samples;
  for (const Stopwatch stopwatch; samples.size() < (stopwatch.seconds() < 3e-3 ? 9U : 3U);) {
    const double seconds = sampler.sample(timed, [] {});
    if (!gpu.must_retake(seconds * static_cast<double>(timed.batch))) samples.push_back(seconds);
  }
  std::ranges::sort(samples);
  const double scale = static_cast<double>(launches) / static_cast<double>(timed_launches);
  return gaps.taken_from(scale * samples[(samples.size() - 1) / 2], timed.batch);
}

}  // namespace paceline::detail
