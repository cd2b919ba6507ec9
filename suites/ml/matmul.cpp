// The matrix product of a linear layer: C = A·B, of m × k by k × n, stored by rows.
#include "../polybench/matmul.hpp"

#include "references.hpp"

PACELINE_LOOP(
    Product, (long i, long j, long n, long depth, const real* a, const real* b, real* c),
    (k, 0, depth), sum, { sum += to_accum(a[i * depth + k]) * to_accum(b[k * n + j]); },
    { c[i * n + j] = to_real(sum); });

template <typename Real>
void matmul(paceline::Case& c) {
  const long m = c.param("m", 1);
  const long n = c.param("n", 1);
  const long depth = c.param("k", 1);
  // Both signs, as in a model: a GPU's power, and so its clock, depends on the bits that change.
  auto a = c.input<Real>("A", m * depth).range(-1, 1);
  auto b = c.input<Real>("B", depth * n).range(-1, 1);
  auto result = c.output<Real>("C", m * n).terms(depth);
  c.bytes((m * depth + depth * n + m * n) * sizeof(Real));
  c.flops(2 * m * n * depth);

  c.reference([&] {
    const auto left = paceline::suites::widened(a);
    const auto right = paceline::suites::widened(b);
    paceline::suites::add_product(depth, 1, std::span(left), std::span(right), result.expected());
  });
  c.run([&] { paceline::launch<Product<Real>>({m, n}, n, depth, a, b, result); });
}

// `large` is the first layer of GPT-2's feed-forward block, and `extralarge` a projection of Llama
// 2 7B.
PACELINE_BENCHMARK(matmul, float, paceline::f16, paceline::bf16)
    .about("C = A * B, with sums in f32")
    .size("mini", {{"m", 19}, {"n", 27}, {"k", 37}})
    .size("small", {{"m", 64}, {"n", 192}, {"k", 128}})
    .size("medium", {{"m", 256}, {"n", 768}, {"k", 768}})
    .size("large", {{"m", 1024}, {"n", 3072}, {"k", 768}})
    .size("extralarge", {{"m", 4096}, {"n", 4096}, {"k", 4096}})
    .default_size("large");
