// PolyBench's gesummv: y = alpha·A·x + beta·B·x.
#include "matvec.hpp"

template <typename Real>
void gesummv(paceline::Case& c) {
  const long n = c.param("n", 1);
  const double alpha = 1.5;
  const double beta = 1.2;
  auto a = c.input<Real>("A", n * n);
  auto b = c.input<Real>("B", n * n);
  auto x = c.input<Real>("x", n);
  auto y = c.output<Real>("y", n).terms(2 * n);
  const paceline::suites::MatVec<Real> product(c, n, n);
  c.bytes(2 * n * n * sizeof(Real));

  c.reference([&] {
    for (long i = 0; i < n; ++i) {
      for (long j = 0; j < n; ++j)
        y.expected(i) += (alpha * a[i * n + j] + beta * b[i * n + j]) * x[j];
    }
  });
  c.run([&] {
    product.plain(alpha, a, x, 0, y);
    product.plain(beta, b, x, 1, y);
  });
}

PACELINE_BENCHMARK(gesummv, float, double)
    .about("y = alpha * A * x + beta * B * x")
    .size("mini", {{"n", 30}})
    .size("small", {{"n", 90}})
    .size("medium", {{"n", 250}})
    .size("large", {{"n", 1300}})
    .size("extralarge", {{"n", 2800}})
    .default_size("large");
