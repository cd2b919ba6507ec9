// PolyBench's symm: C = alpha·A·B + beta·C, where only the lower triangle of a symmetric A is read.
#include <vector>

#include "matmul.hpp"

PACELINE_LOOP(
    UpToDiagonal,
    (long i, long j, long m, long n, real alpha, const real* a, const real* b, real beta, real* c),
    (k, 0, i + 1), sum, { sum += a[i * m + k] * b[k * n + j]; },
    { c[i * n + j] = alpha * sum + beta * c[i * n + j]; });

PACELINE_LOOP(
    PastDiagonal,
    (long i, long j, long m, long n, real alpha, const real* a, const real* b, real* c),
    (k, i + 1, m), sum, { sum += a[k * m + i] * b[k * n + j]; }, { c[i * n + j] += alpha * sum; });

template <typename Real>
void symm(paceline::Case& c) {
  const long m = c.param("m", 1);
  const long n = c.param("n", 1);
  const double alpha = 1.5;
  const double beta = 1.2;
  auto a = c.input<Real>("A", m * m);
  auto b = c.input<Real>("B", m * n);
  auto result = c.in_out<Real>("C", m * n).terms(m + 2);
  c.flops(2 * m * m * n);

  c.reference([&] {
    std::vector<double> whole(m * m);
    for (long i = 0; i < m; ++i) {
      for (long k = 0; k <= i; ++k) whole[i * m + k] = whole[k * m + i] = a[i * m + k];
    }
    for (double& value : result.expected()) value *= beta;
    paceline::suites::add_product(m, alpha, std::span(whole), b.initial(), result.expected());
  });
  c.run([&] {
    paceline::launch<UpToDiagonal<Real>>({m, n}, m, n, alpha, a, b, beta, result);
    paceline::launch<PastDiagonal<Real>>({m, n}, m, n, alpha, a, b, result);
  });
}

PACELINE_BENCHMARK(symm, float, double)
    .about("C = alpha * A * B + beta * C, for a symmetric A")
    .size("mini", {{"m", 20}, {"n", 30}})
    .size("small", {{"m", 60}, {"n", 80}})
    .size("medium", {{"m", 200}, {"n", 240}})
    .size("large", {{"m", 1000}, {"n", 1200}})
    .size("extralarge", {{"m", 2000}, {"n", 2600}})
    .default_size("large");
