// How the threads of the `omp` back end divide a range. Tuned code that divides arrays in the same
// way finds each part on the memory node of its thread.
#pragma once

namespace paceline {

struct Share {
  long begin;
  long end;
};

// Parts start at multiples of `step`, and differ by at most one step.
constexpr Share share_of(long count, long part, long parts, long step = 1) {
  const long steps = (count + step - 1) / step;
  const long begin = steps * part / parts * step;
  const long end = steps * (part + 1) / parts * step;
  return {begin < count ? begin : count, end < count ? end : count};
}

}  // namespace paceline
