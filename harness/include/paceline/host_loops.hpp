// The vectorised loops that the `serial` and `omp` back ends share.
#pragma once

#include "paceline/backend_support.hpp"

namespace paceline::detail {

// The calls of a launch are independent, which `simd` tells the compiler.
template <typename Kernel, int Dimensions, typename... Args>
[[gnu::always_inline]] inline void run_row(long i, long j, long begin, long end, Args... args) {
#pragma omp simd
  for (long k = begin; k < end; ++k) call_at<Kernel, Dimensions>(i, j, k, args...);
}

// Terms are summed in blocks, and the blocks in double, so that a long float sum does not stall.
template <typename Kernel, typename... Args>
[[gnu::always_inline]] inline auto sum_range(long begin, long end, Args... args) {
  using Real = typename Kernel::Real;
  constexpr long block = 2048;
  Wide<Real> total = 0;
  for (long start = begin; start < end; start += block) {
    const long stop = end - start < block ? end : start + block;
    Real part = 0;
#pragma omp simd reduction(+ : part)
    for (long i = start; i < stop; ++i) part += Kernel::body(i, args...);
    total += part;
  }
  return total;
}

}  // namespace paceline::detail
