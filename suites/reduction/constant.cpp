// A short sum whose start value is known when it is compiled.
#include "latency.hpp"

template <typename Real>
REORDERED_FUNCTION Real sum_constant(const Real* values, long n, const Real* /*start*/) {
  REORDERED_BODY
  Real sum = 0;
  for (long i = 0; i < n; ++i) sum += values[i];
  return sum;
}

PACELINE_KERNEL(
    Constant,
    (long chain, long n, long pitch, const real* buffers, const real* starts, real* results), {
      paceline::suites::follow_chain(sum_constant<real>, chain, n, pitch, buffers, starts, results);
    });

template <typename Real>
void constant(paceline::Case& c) {
  paceline::suites::time_chains<Constant<Real>>(c, {});
}

PACELINE_BENCHMARK(constant, uint32_t, float)
    .about("latency of a short sum that starts at 0")
    .backends({"serial", "omp"})
    .REDUCTION_SIZES;
