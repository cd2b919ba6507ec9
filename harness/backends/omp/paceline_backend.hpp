// Launches on OpenMP's threads, each of which takes an equal, contiguous share.
#pragma once

#include <omp.h>

#include "paceline/host_loops.hpp"
#include "paceline/omp_atomic.hpp"
#include "paceline/share.hpp"

namespace paceline::backend {

// A function of its own, so that the arguments are values and not shared variables.
template <typename Kernel, int Dimensions, typename... Args>
void run_share(detail::Grid grid, Args... args) {
  const long calls = grid.outer * grid.middle * grid.inner;
  const int threads = omp_get_num_threads();
  // Whole cache lines, unless that would leave threads idle.
  const Share share =
      share_of(calls, omp_get_thread_num(), threads, calls / threads >= 256 ? 16 : 1);
  long row = share.begin / grid.inner;
  for (long begin = share.begin - row * grid.inner; row * grid.inner < share.end; ++row) {
    const long left = share.end - row * grid.inner;
    const long i = Dimensions == 3 ? row / grid.middle : 0;
    detail::run_row<Kernel, Dimensions>(i, row - i * grid.middle, begin,
                                        left < grid.inner ? left : grid.inner, args...);
    begin = 0;
  }
}

template <typename Kernel, int Dimensions, typename... Args>
void launch(detail::Grid grid, Args... args) {
  const auto work = [=] { run_share<Kernel, Dimensions>(grid, args...); };
#pragma omp parallel
  work();
}

template <typename Kernel, typename Real, typename... Args>
void sum(long count, Real* result, Args... args) {
  const auto part = [=] {
    const Share share = share_of(count, omp_get_thread_num(), omp_get_num_threads(), 16);
    return detail::sum_range<Kernel>(share.begin, share.end, args...);
  };
  detail::Wide<Real> total = 0;
#pragma omp parallel reduction(+ : total)
  total += part();
  *result = static_cast<Real>(total);
}

}  // namespace paceline::backend
