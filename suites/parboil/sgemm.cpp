// Parboil's sgemm: C = A·Bᵀ, with all three stored by columns.
#include <vector>

#include "../polybench/matmul.hpp"

PACELINE_LOOP(
    Sgemm, (long j, long i, long m, long n, long depth, const real* a, const real* b, real* c),
    (k, 0, depth), sum, { sum += a[k * m + i] * b[k * n + j]; }, { c[j * m + i] = sum; });

template <typename Real>
void sgemm(paceline::Case& c) {
  const long m = c.param("m", 1);
  const long n = c.param("n", 1);
  const long depth = c.param("k", 1);
  auto a = c.input<Real>("A", m * depth);
  auto b = c.input<Real>("B", n * depth);
  auto result = c.output<Real>("C", m * n).terms(depth);
  c.flops(2 * m * n * depth);

  c.reference([&] {
    std::vector<double> b_by_rows(n * depth);
    for (long at = 0; at < n * depth; ++at) b_by_rows[at % n * depth + at / n] = b[at];
    paceline::suites::add_product(depth, 1, std::span(b_by_rows), a.initial(), result.expected());
  });
  c.run([&] { paceline::launch<Sgemm<Real>>({n, m}, m, n, depth, a, b, result); });
}

PACELINE_BENCHMARK(sgemm, float)
    .about("C = A * B', stored by columns")
    .size("mini", {{"m", 20}, {"n", 27}, {"k", 18}})
    .size("small", {{"m", 128}, {"n", 160}, {"k", 96}})
    .size("medium", {{"m", 512}, {"n", 528}, {"k", 496}})
    .size("large", {{"m", 1024}, {"n", 1056}, {"k", 992}})
    .size("extralarge", {{"m", 4096}, {"n", 4128}, {"k", 4064}})
    .default_size("large");
