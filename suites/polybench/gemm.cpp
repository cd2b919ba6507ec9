// PolyBench's gemm: C = alpha·A·B + beta·C.
#include "matmul.hpp"

template <typename Real>
void gemm(paceline::Case& c) {
  const long ni = c.param("ni");
  const long nj = c.param("nj");
  const long nk = c.param("nk");
  const Real alpha = 1.5;
  const auto beta = static_cast<Real>(1.2);
  auto a = c.input<Real>("A", ni * nk);
  auto b = c.input<Real>("B", nk * nj);
  auto result = c.in_out<Real>("C", ni * nj).terms(nk + 1);
  c.bytes((ni * nk + nk * nj + 2 * ni * nj) * sizeof(Real));
  c.flops(2 * ni * nj * nk);

  c.reference([&] {
    for (double& value : result.expected()) value *= beta;
    paceline::suites::add_product(nk, alpha, a.initial(), b.initial(), result.expected());
  });
  c.run([&] { paceline::launch<MatMul<Real>>({ni, nj}, nj, nk, alpha, a, b, beta, result); });
}

PACELINE_BENCHMARK(gemm, float, double)
    .about("C = alpha * A * B + beta * C")
    .size("mini", {{"ni", 20}, {"nj", 25}, {"nk", 30}})
    .size("small", {{"ni", 60}, {"nj", 70}, {"nk", 80}})
    .size("medium", {{"ni", 200}, {"nj", 220}, {"nk", 240}})
    .size("large", {{"ni", 1000}, {"nj", 1100}, {"nk", 1200}})
    .size("extralarge", {{"ni", 2000}, {"nj", 2300}, {"nk", 2600}})
    .default_size("large")
    .alias("n", {"ni", "nj", "nk"});
