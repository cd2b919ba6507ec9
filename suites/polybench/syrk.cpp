// PolyBench's syrk: C = alpha·A·Aᵀ + beta·C, in the lower triangle of C.
#include "../common/arrays.hpp"
#include "triangle.hpp"

PACELINE_LOOP(
    Syrk,
    (long row, long j, long top, long m, long n, real alpha, const real* a, const real* a_turned,
     real beta, real* c),
    (k, 0, m), sum, { sum += a[(top + row) * m + k] * a_turned[k * n + j]; },
    {
      const long at = (top + row) * n + j;
      if (j <= top + row) c[at] = alpha * sum + beta * c[at];
    });

template <typename Real>
void syrk(paceline::Case& c) {
  const long m = c.param("m", 1);
  const long n = c.param("n", 1);
  const double alpha = 1.5;
  const double beta = 1.2;
  auto a = c.input<Real>("A", n * m);
  auto a_turned = c.scratch<Real>("A transposed", m * n);
  auto result = c.in_out<Real>("C", n * n).terms(m + 2);
  c.flops(m * n * (n + 1));

  c.reference([&] {
    const auto rows = a.initial();
    c.parallel(n, [&](long i) {
      for (long j = 0; j <= i; ++j) {
        double sum = 0;
        for (long k = 0; k < m; ++k) sum += double{rows[i * m + k]} * rows[j * m + k];
        result.expected(i * n + j) = alpha * sum + beta * result[i * n + j];
      }
    });
  });
  c.run([&] {
    paceline::suites::transpose(n, m, a, a_turned);
    paceline::suites::for_lower_bands(n, [&](long top, long rows, long columns) {
      paceline::launch<Syrk<Real>>({rows, columns}, top, m, n, alpha, a, a_turned, beta, result);
    });
  });
}

PACELINE_BENCHMARK(syrk, float, double)
    .about("C = alpha * A * A' + beta * C, in the lower triangle")
    .size("mini", {{"m", 20}, {"n", 30}})
    .size("small", {{"m", 60}, {"n", 80}})
    .size("medium", {{"m", 200}, {"n", 240}})
    .size("large", {{"m", 1000}, {"n", 1200}})
    .size("extralarge", {{"m", 2000}, {"n", 2600}})
    .default_size("large");
