// Short sums whose start value is known only once the row before has been summed.
#include "latency.hpp"

template <typename Real>
REORDERED_FUNCTION Real sum_outer_carried(const Real* values, long n, const Real* /*start*/) {
  REORDERED_BODY
  Real sum = 0;
  for (long row = 0; row < paceline::suites::carried_rows; ++row) {
    for (long i = 0; i < n; ++i) sum += values[row * n + i];
  }
  return sum;
}

PACELINE_KERNEL(OuterCarried,
                (long chain, long n, long pitch, const real* buffers, const real* starts,
                 real* results),
                {
                  paceline::suites::follow_chain(sum_outer_carried<real>, chain, n, pitch, buffers,
                                                 starts, results);
                });

template <typename Real>
void outer_carried(paceline::Case& c) {
  paceline::suites::time_chains<OuterCarried<Real>>(c, {.rows = paceline::suites::carried_rows});
}

PACELINE_BENCHMARK(outer_carried, uint32_t, float)
    .name("outer-carried")
    .about("latency of a sum that is carried through 8 short rows")
    .backends({"serial", "omp"})
    .REDUCTION_SIZES;
