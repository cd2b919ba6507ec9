// PolyBench's covariance, of m variables over n observations.
#include "moments.hpp"

PACELINE_KERNEL(Covariances, (long i, long j, long n, long m, const real* moments, real* result),
                { result[i * m + j] = moments[max(i, j) * m + min(i, j)] / (real)(n - 1); });

template <typename Real>
void covariance(paceline::Case& c) {
  const long m = c.param("m", 1);
  const long n = c.param("n", 2);
  constexpr double variance = 1.0 / 12;  // of the inputs
  const paceline::suites::Moments<Real> moments(c, n, m);
  auto result = c.output<Real>("cov", m * m).terms(n).magnitude(variance);
  c.flops(n * m * (m + 1));

  c.reference([&] {
    const std::vector<double> sums = moments.reference();
    for (long at = 0; at < m * m; ++at) result.expected(at) = sums[at] / static_cast<double>(n - 1);
  });
  c.run([&] { paceline::launch<Covariances<Real>>({m, m}, n, m, moments.compute(), result); });
}

PACELINE_BENCHMARK(covariance, float, double)
    .about("the covariance matrix of m variables")
    .size("mini", {{"m", 28}, {"n", 32}})
    .size("small", {{"m", 80}, {"n", 100}})
    .size("medium", {{"m", 240}, {"n", 260}})
    .size("large", {{"m", 1200}, {"n", 1400}})
    .size("extralarge", {{"m", 2600}, {"n", 3000}})
    .default_size("large");
