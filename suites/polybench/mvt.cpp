// PolyBench's mvt: x1 += A·y1 and x2 += Aᵀ·y2.
#include "matvec.hpp"

template <typename Real>
void mvt(paceline::Case& c) {
  const long n = c.param("n", 1);
  auto a = c.input<Real>("A", n * n);
  auto y1 = c.input<Real>("y1", n);
  auto y2 = c.input<Real>("y2", n);
  auto x1 = c.in_out<Real>("x1", n).terms(n + 1);
  auto x2 = c.in_out<Real>("x2", n).terms(n + 1);
  const paceline::suites::MatVec<Real> product(c, n, n);
  c.bytes((n * n + 6 * n) * sizeof(Real));

  c.reference([&] {
    for (long i = 0; i < n; ++i) {
      for (long j = 0; j < n; ++j) {
        x1.expected(i) += a[i * n + j] * y1[j];
        x2.expected(j) += a[i * n + j] * y2[i];
      }
    }
  });
  c.run([&] { product.both(a, y1, y2, 1, x1, x2); });
}

PACELINE_BENCHMARK(mvt, float, double)
    .about("x1 += A * y1 and x2 += A' * y2")
    .size("mini", {{"n", 40}})
    .size("small", {{"n", 120}})
    .size("medium", {{"n", 400}})
    .size("large", {{"n", 2000}})
    .size("extralarge", {{"n", 4000}})
    .default_size("large");
