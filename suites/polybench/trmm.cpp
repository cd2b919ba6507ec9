// PolyBench's trmm: C = alpha·Aᵀ·B, where A is lower triangular with ones on its diagonal.
#include <vector>

#include "matmul.hpp"

PACELINE_LOOP(
    Trmm, (long i, long j, long m, long n, real alpha, const real* a, const real* b, real* c),
    (k, i + 1, m), sum, { sum += a[k * m + i] * b[k * n + j]; },
    { c[i * n + j] = alpha * (b[i * n + j] + sum); });

template <typename Real>
void trmm(paceline::Case& c) {
  const long m = c.param("m", 1);
  const long n = c.param("n", 1);
  const double alpha = 1.5;
  auto a = c.input<Real>("A", m * m);
  auto b = c.input<Real>("B", m * n);
  auto result = c.output<Real>("C", m * n).terms(m);
  c.flops(m * m * n);

  c.reference([&] {
    std::vector<double> upper(m * m);
    for (long i = 0; i < m; ++i) {
      upper[i * m + i] = 1;
      for (long k = 0; k < i; ++k) upper[k * m + i] = a[i * m + k];
    }
    paceline::suites::add_product(m, alpha, std::span(upper), b.initial(), result.expected());
  });
  c.run([&] { paceline::launch<Trmm<Real>>({m, n}, m, n, alpha, a, b, result); });
}

PACELINE_BENCHMARK(trmm, float, double)
    .about("C = alpha * A' * B, for a triangular A")
    .size("mini", {{"m", 20}, {"n", 30}})
    .size("small", {{"m", 60}, {"n", 80}})
    .size("medium", {{"m", 200}, {"n", 240}})
    .size("large", {{"m", 1000}, {"n", 1200}})
    .size("extralarge", {{"m", 2000}, {"n", 2600}})
    .default_size("large");
