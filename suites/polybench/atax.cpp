// PolyBench's atax: y = Aᵀ·(A·x).
#include "matvec.hpp"

template <typename Real>
void atax(paceline::Case& c) {
  const long m = c.param("m", 1);
  const long n = c.param("n", 1);
  auto a = c.input<Real>("A", m * n);
  auto x = c.input<Real>("x", n);
  auto ax = c.scratch<Real>("Ax", m);
  auto y = c.output<Real>("y", n).terms(m + n);
  const paceline::suites::MatVec<Real> product(c, m, n);
  c.bytes((m * n + 2 * n) * sizeof(Real));

  c.reference([&] {
    for (long i = 0; i < m; ++i) {
      double sum = 0;
      for (long j = 0; j < n; ++j) sum += a[i * n + j] * x[j];
      for (long j = 0; j < n; ++j) y.expected(j) += a[i * n + j] * sum;
    }
  });
  c.run([&] { product.both(a, x, ax, 0, ax, y); });
}

PACELINE_BENCHMARK(atax, float, double)
    .about("y = A' * (A * x)")
    .size("mini", {{"m", 38}, {"n", 42}})
    .size("small", {{"m", 116}, {"n", 124}})
    .size("medium", {{"m", 390}, {"n", 410}})
    .size("large", {{"m", 1900}, {"n", 2100}})
    .size("extralarge", {{"m", 1800}, {"n", 2200}})
    .default_size("large");
