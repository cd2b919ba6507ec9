// The vectorised loops that the `serial` and `omp` back ends share.
#pragma once

#include "paceline/backend_support.hpp"
#include "paceline/share.hpp"

#define PACELINE_HOST_LOOPS

namespace paceline::detail {

// A PACELINE_LOOP for a stretch of one row, with the row's index innermost. `outer` are the indices
// before it.
template <typename Kernel, typename... Outer>
struct LoopOverRow {
  template <typename... Args>
  [[gnu::always_inline]] static void run(Outer... outer, long begin, long end, Args... args) {
    constexpr long block = 2048;                     // of sums, which stay in the first cache
    alignas(64) typename Kernel::Accum sums[block];  // NOLINT(modernize-avoid-c-arrays)
    const Share steps = Kernel::steps(outer..., begin, args...);
    for (long start = begin; start < end; start += block) {
      const long count = end - start < block ? end - start : block;
      for (long at = 0; at < count; ++at) sums[at] = 0;
      for (long step = steps.begin; step < steps.end; ++step) {
#pragma omp simd
        for (long at = 0; at < count; ++at)
          Kernel::take_step(step, sums[at], outer..., start + at, args...);
      }
#pragma omp simd
      for (long at = 0; at < count; ++at) Kernel::finish(sums[at], outer..., start + at, args...);
    }
  }
};

// The calls of a launch are independent, which `simd` tells the compiler.
template <typename Kernel, int Dimensions, typename... Args>
[[gnu::always_inline]] inline void run_row(long i, long j, long begin, long end, Args... args) {
  if constexpr (!requires { &Kernel::take_step; }) {
#pragma omp simd
    for (long k = begin; k < end; ++k) call_at<Kernel, Dimensions>(i, j, k, args...);
  } else if constexpr (Dimensions == 1) {
    LoopOverRow<Kernel>::run(begin, end, args...);
  } else if constexpr (Dimensions == 2) {
    LoopOverRow<Kernel, long>::run(j, begin, end, args...);
  } else {
    LoopOverRow<Kernel, long, long>::run(i, j, begin, end, args...);
  }
}

// Terms are summed in blocks, and the blocks in double, so that a long float sum does not stall.
template <typename Kernel, typename... Args>
[[gnu::always_inline]] inline auto sum_range(long begin, long end, Args... args) {
  using Real = typename Kernel::Real;
  constexpr long block = 2048;
  Wide<Real> total = 0;
  for (long start = begin; start < end; start += block) {
    const long stop = end - start < block ? end : start + block;
    Accumulator<Real> part = 0;
#pragma omp simd reduction(+ : part)
    for (long i = start; i < stop; ++i) part += Kernel::body(i, args...);
    total += part;
  }
  return total;
}

}  // namespace paceline::detail
