#include "check/pair_timer.hpp"

#include "check/waiting.hpp"
#include "core/host.hpp"

namespace paceline::detail {

PairTimer::PairTimer(Arrays& arrays, Sampler& sampler, const Method& method)
    : arrays_(&arrays),
      sampler_(&sampler),
      method_(method),
      margin_{least_ratio, method.device_clock ? 300e-9 : 2 * clock_step_seconds()} {}

double PairTimer::time_one(FunctionRef<> prepare) {
  double gpu_seconds = 0;
  double queued = 0;
  const double seconds = sampler_->sample({1, method_.device_clock}, [&] {
    prepare();
    if (!refuses_waiting) return;
    gpu_seconds = sampler_->gpu().waiting_seconds();
    queued = host::queued_seconds();
  });
  const bool lacked_core =
      refuses_waiting && is_much_waiting(host::queued_seconds() - queued, seconds);
  gpu_seconds = std::max(gpu_seconds, sampler_->gpu().waiting_seconds());
  const bool lacked_gpu = is_much_waiting(gpu_seconds, seconds);
  gpu_waits += lacked_gpu ? 1 : 0;
  return refuses_waiting && (lacked_core || lacked_gpu) ? unlimited : seconds;
}

double PairTimer::time_repeats(long most_calls) {
  return sampler_->sample({std::min(method_.batch, most_calls), method_.device_clock},
                          [&] { arrays_->restore(); });
}

// A kernel whose every fourth call is slow must not have it fall on one side of all pairs. Three
// pairs can settle a question, so their two steps always differ.
void PairTimer::shift_period(long pairs) {
  if (pairs <= 2 ? pairs == 1 : random_.integer(0, 1) == 1) time_one([&] { arrays_->restore(); });
}

}  // namespace paceline::detail
