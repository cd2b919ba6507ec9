// PolyBench's syr2k: C = alpha·(A·Bᵀ + B·Aᵀ) + beta·C, in the lower triangle of C.
#include <vector>

#include "../common/arrays.hpp"
#include "matmul.hpp"
#include "triangle.hpp"

// A and B are transposed here.
PACELINE_LOOP(
    Syr2k,
    (long row, long j, long top, long m, long n, real alpha, const real* a, const real* b,
     real beta, real* c),
    (k, 0, m), sum,
    {
      const long own = k * n + top + row;
      sum += a[own] * b[k * n + j] + b[own] * a[k * n + j];
    },
    {
      const long at = (top + row) * n + j;
      if (j <= top + row) c[at] = alpha * sum + beta * c[at];
    });

template <typename Real>
void syr2k(paceline::Case& c) {
  const long m = c.param("m", 1);
  const long n = c.param("n", 1);
  const double alpha = 1.5;
  const double beta = 1.2;
  auto a = c.input<Real>("A", n * m);
  auto b = c.input<Real>("B", n * m);
  auto a_turned = c.scratch<Real>("A transposed", m * n);
  auto b_turned = c.scratch<Real>("B transposed", m * n);
  auto result = c.in_out<Real>("C", n * n).terms(2 * m + 2);
  c.flops(2 * m * n * (n + 1));

  c.reference([&] {
    std::vector<double> right(m * n);
    for (long at = 0; at < n * m; ++at) right[at % m * n + at / m] = b[at];
    std::vector<double> product(n * n);
    paceline::suites::add_product(m, alpha, a.initial(), std::span(right), product);
    for (long i = 0; i < n; ++i) {
      for (long j = 0; j <= i; ++j) {
        const long at = i * n + j;
        result.expected(at) = product[at] + product[j * n + i] + beta * result[at];
      }
    }
  });
  c.run([&] {
    paceline::suites::transpose(n, m, a, a_turned);
    paceline::suites::transpose(n, m, b, b_turned);
    paceline::suites::for_lower_bands(n, [&](long top, long rows, long columns) {
      paceline::launch<Syr2k<Real>>({rows, columns}, top, m, n, alpha, a_turned, b_turned, beta,
                                    result);
    });
  });
}

PACELINE_BENCHMARK(syr2k, float, double)
    .about("C = alpha * (A * B' + B * A') + beta * C, in the lower triangle")
    .size("mini", {{"m", 20}, {"n", 30}})
    .size("small", {{"m", 60}, {"n", 80}})
    .size("medium", {{"m", 200}, {"n", 240}})
    .size("large", {{"m", 1000}, {"n", 1200}})
    .size("extralarge", {{"m", 2000}, {"n", 2600}})
    .default_size("large");
