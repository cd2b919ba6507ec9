// PolyBench's lu: A becomes L and U, with A = L·U and ones on L's diagonal. There is no pivoting.
#include <vector>

#include "elimination.hpp"

template <typename Real>
void lu(paceline::Case& c) {
  const long n = c.param("n", 1);
  auto a = c.in_out<Real>("A", n * n, paceline::suites::near_identity(n, n));
  a.terms(n + 1).magnitude(paceline::suites::noise_size(n));
  c.flops(n * (n - 1) * (4 * n + 1) / 6);

  // Doolittle's method: a row at a time, from the finished rows above it.
  c.reference([&] {
    const auto factors = a.expected();
    for (long i = 0; i < n; ++i) {
      std::vector<double> sums(n);
      for (long k = 0; k < i; ++k) {
        const double lower = (a[i * n + k] - sums[k]) / factors[k * n + k];
        factors[i * n + k] = lower;
        for (long j = k + 1; j < n; ++j) sums[j] += lower * factors[k * n + j];
      }
      for (long j = i; j < n; ++j) factors[i * n + j] -= sums[j];
    }
  });
  c.run([&] { paceline::suites::factorise(n, a); });
}

PACELINE_BENCHMARK(lu, float, double)
    .about("A = L * U, in place")
    .size("mini", {{"n", 40}})
    .size("small", {{"n", 120}})
    .size("medium", {{"n", 400}})
    .size("large", {{"n", 2000}})
    .size("extralarge", {{"n", 4000}})
    .default_size("large");
