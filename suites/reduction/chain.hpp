// A chain of calls in which each result picks the next call's buffer, so that calls cannot overlap.
#pragma once

#include <cstdint>

namespace paceline::suites {

inline constexpr long buffer_count = 16;
inline constexpr long chain_steps = 8192;
inline constexpr long carried_rows = 8;  // of `outer-carried`

// Buffers are padded to whole cache lines of this many values.
inline constexpr long line_values = 16;

// Only `loaded` reads `start`.
template <typename Real>
using ShortSum = Real (*)(const Real* values, long n, const Real* start);

// Results alone would soon cycle through a few buffers, and so would results plus the step, whose
// period is the number of buffers. The offset does not wait for the result.
constexpr long next_buffer(long result, long step) {
  const long offset = step * (buffer_count + 1) / buffer_count;
  return (result + offset) & (buffer_count - 1);
}

// Results go to addresses that do not depend on them: later loads would wait for any that did.
template <typename Real>
void follow_chain(ShortSum<Real> sum, long chain, long n, long pitch, const Real* buffers,
                  const Real* starts, Real* results) {
  Real* own = results + chain * chain_steps;
  long buffer = chain % buffer_count;
  for (long step = 0; step < chain_steps; ++step) {
    const Real result = sum(buffers + buffer * pitch, n, starts + buffer);
    own[step] = result;
    buffer = next_buffer(static_cast<long>(result), step);
  }
}

}  // namespace paceline::suites
