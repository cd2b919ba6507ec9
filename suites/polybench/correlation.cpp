// PolyBench's correlation: Pearson's coefficients of m variables over n observations.
#include "moments.hpp"

PACELINE_KERNEL(Correlations, (long i, long j, long m, const real* moments, real* result), {
  const real spreads = sqrt(moments[i * m + i] * moments[j * m + j]);
  result[i * m + j] = moments[max(i, j) * m + min(i, j)] / spreads;
});

template <typename Real>
void correlation(paceline::Case& c) {
  const long m = c.param("m", 1);
  const long n = c.param("n", 4);  // with fewer, a variable may hardly vary
  const paceline::suites::Moments<Real> moments(c, n, m);
  auto result = c.output<Real>("corr", m * m).terms(n).magnitude(1);
  c.flops(n * m * (m + 1));

  c.reference([&] {
    const std::vector<double> sums = moments.reference();
    const auto spread = [&](long i) { return std::sqrt(sums[i * m + i]); };
    for (long at = 0; at < m * m; ++at)
      result.expected(at) = sums[at] / spread(at / m) / spread(at % m);
  });
  c.run([&] { paceline::launch<Correlations<Real>>({m, m}, m, moments.compute(), result); });
}

PACELINE_BENCHMARK(correlation, float, double)
    .about("the correlation matrix of m variables")
    .size("mini", {{"m", 28}, {"n", 32}})
    .size("small", {{"m", 80}, {"n", 100}})
    .size("medium", {{"m", 240}, {"n", 260}})
    .size("large", {{"m", 1200}, {"n", 1400}})
    .size("extralarge", {{"m", 2600}, {"n", 3000}})
    .default_size("large");
