// Times calls in pairs, until it is known whether one kind is the slower.
#pragma once

#include <algorithm>
#include <exception>
#include <limits>

#include "check/paired_times.hpp"
#include "core/clock.hpp"
#include "core/sampler.hpp"

namespace paceline::detail {

// Two kinds of call count as equally fast unless their times differ by this ratio.
inline constexpr double least_ratio = 1.1;

// Too many pairs were thrown away, because their calls waited.
struct TooBusy : std::exception {};

class PairTimer {
 public:
  // `method` has the batch and the clock.
  PairTimer(Arrays& arrays, Sampler& sampler, const Method& method);

  long batch() const { return method_.batch; }
  const TimeMargin& margin() const { return margin_; }

  // The seconds of one call, or `unlimited` if it waited and `refuses_waiting` is set.
  double time_one(FunctionRef<> prepare);

  // Per call, of a batch on the inputs that are in place.
  double time_repeats(long most_calls = std::numeric_limits<long>::max());

  // Call it between pairs. It may add a call, so that a periodic slow call changes sides.
  void shift_period(long pairs);

  // Whether one of a pair is the slower by `ratio`.
  template <typename TimeBoth>
  bool differ(double ratio, PairedTimes::Question question, TimeBoth time_both) {
    const Stopwatch stopwatch;
    for (PairedTimes times({ratio, margin_.slack}, question);; shift_period(times.size())) {
      times.add(usable_pair(time_both));
      if (const std::optional<bool> found = times.differ(stopwatch.seconds())) return *found;
    }
  }

  bool refuses_waiting = false;  // for a core or the GPU
  int gpu_waits = 0;

 private:
  template <typename TimeBoth>
  TimePair usable_pair(TimeBoth time_both) {
    constexpr double patience_seconds = 0.25;
    while (!refuses_waiting || lost_seconds_ < patience_seconds) {
      const Stopwatch stopwatch;
      const TimePair pair = time_both();
      if (std::max(pair.first, pair.second) < unlimited) return pair;
      lost_seconds_ += stopwatch.seconds();
    }
    throw TooBusy();
  }

  Arrays* arrays_;
  Sampler* sampler_;
  Method method_;
  TimeMargin margin_;
  Random random_{0};
  double lost_seconds_ = 0;
};

}  // namespace paceline::detail
