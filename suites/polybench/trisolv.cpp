// PolyBench's trisolv: solves L·x = b for a lower triangular L, which is stored by columns.
#include "../common/arrays.hpp"
#include "elimination.hpp"

template <typename Real>
void trisolv(paceline::Case& c) {
  const long n = c.param("n", 1);
  auto lower = c.input<Real>("L", n * n, paceline::suites::near_identity(n, n));
  auto b = c.input<Real>("b", n);
  auto x = c.output<Real>("x", n).terms(n).magnitude(1);
  c.bytes(n * (n + 1) / 2 * sizeof(Real));

  c.reference([&] {
    for (long i = 0; i < n; ++i) {
      double sum = 0;
      for (long j = 0; j < i; ++j) sum += lower[j * n + i] * x.expected(j);
      x.expected(i) = (b[i] - sum) / lower[i * n + i];
    }
  });
  c.run([&] {
    paceline::launch<CopyAll<Real>>(n, b, x);
    paceline::suites::solve_lower(n, lower, x);
  });
}

PACELINE_BENCHMARK(trisolv, float, double)
    .about("solves L * x = b, for a triangular L")
    .size("mini", {{"n", 40}})
    .size("small", {{"n", 120}})
    .size("medium", {{"n", 400}})
    .size("large", {{"n", 2000}})
    .size("extralarge", {{"n", 4000}})
    .default_size("large");
