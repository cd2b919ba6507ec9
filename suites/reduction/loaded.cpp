// A short sum whose start value is known only once a load has finished.
#include "latency.hpp"

template <typename Real>
REORDERED_FUNCTION Real sum_loaded(const Real* values, long n, const Real* start) {
  REORDERED_BODY
  Real sum = *start;
  for (long i = 0; i < n; ++i) sum += values[i];
  return sum;
}

PACELINE_KERNEL(
    Loaded,
    (long chain, long n, long pitch, const real* buffers, const real* starts, real* results), {
      paceline::suites::follow_chain(sum_loaded<real>, chain, n, pitch, buffers, starts, results);
    });

template <typename Real>
void loaded(paceline::Case& c) {
  paceline::suites::time_chains<Loaded<Real>>(c, {.loads_start = true});
}

PACELINE_BENCHMARK(loaded, uint32_t, float)
    .about("latency of a short sum that starts at a value in memory")
    .backends({"serial", "omp"})
    .REDUCTION_SIZES;
