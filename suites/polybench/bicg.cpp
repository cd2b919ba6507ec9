// PolyBench's bicg: the two products of a step of BiCGStab, q = A·p and s = Aᵀ·r.
#include "matvec.hpp"

template <typename Real>
void bicg(paceline::Case& c) {
  const long m = c.param("m", 1);
  const long n = c.param("n", 1);
  auto a = c.input<Real>("A", n * m);
  auto p = c.input<Real>("p", m);
  auto r = c.input<Real>("r", n);
  auto q = c.output<Real>("q", n).terms(m);
  auto s = c.output<Real>("s", m).terms(n);
  const paceline::suites::MatVec<Real> product(c, n, m);
  c.bytes((n * m + 2 * n + 2 * m) * sizeof(Real));

  c.reference([&] {
    for (long i = 0; i < n; ++i) {
      for (long j = 0; j < m; ++j) {
        q.expected(i) += a[i * m + j] * p[j];
        s.expected(j) += a[i * m + j] * r[i];
      }
    }
  });
  c.run([&] { product.both(a, p, r, 0, q, s); });
}

PACELINE_BENCHMARK(bicg, float, double)
    .about("q = A * p and s = A' * r")
    .size("mini", {{"m", 38}, {"n", 42}})
    .size("small", {{"m", 116}, {"n", 124}})
    .size("medium", {{"m", 390}, {"n", 410}})
    .size("large", {{"m", 1900}, {"n", 2100}})
    .size("extralarge", {{"m", 1800}, {"n", 2200}})
    .default_size("large");
