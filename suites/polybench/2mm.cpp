// Two matrix products, the second of which needs the first: D = A·B, E = C·D.
#include "matmul.hpp"

template <typename Real>
void two_products(paceline::Case& c) {
  const long ni = c.param("ni");
  const long nj = c.param("nj");
  const long nk = c.param("nk");
  const long nl = c.param("nl");
  auto a = c.input<Real>("A", ni * nk);
  auto b = c.input<Real>("B", nk * nj);
  auto left = c.input<Real>("C", nl * ni);
  auto d = c.output<Real>("D", ni * nj).terms(nk);
  auto e = c.output<Real>("E", nl * nj).terms(nk + ni);
  c.bytes((ni * nk + nk * nj + nl * ni + ni * nj + nl * nj) * sizeof(Real));
  c.flops(2 * ni * nj * (nk + nl));

  c.reference([&] {
    paceline::suites::add_product(nk, 1, a.initial(), b.initial(), d.expected());
    paceline::suites::add_product(ni, 1, left.initial(), d.expected(), e.expected());
  });
  c.run([&] {
    paceline::launch<MatMul<Real>>({ni, nj}, nj, nk, 1, a, b, 0, d);
    paceline::launch<MatMul<Real>>({nl, nj}, nj, ni, 1, left, d, 0, e);
  });
}

PACELINE_BENCHMARK(two_products, float, double)
    .name("2mm")
    .about("D = A * B, then E = C * D")
    .size("mini", {{"ni", 16}, {"nj", 18}, {"nk", 22}, {"nl", 24}})
    .size("small", {{"ni", 40}, {"nj", 50}, {"nk", 70}, {"nl", 80}})
    .size("medium", {{"ni", 180}, {"nj", 190}, {"nk", 210}, {"nl", 220}})
    .size("large", {{"ni", 800}, {"nj", 900}, {"nk", 1100}, {"nl", 1200}})
    .size("extralarge", {{"ni", 1600}, {"nj", 1800}, {"nk", 2200}, {"nl", 2400}})
    .default_size("large")
    .alias("n", {"ni", "nj", "nk", "nl"});
