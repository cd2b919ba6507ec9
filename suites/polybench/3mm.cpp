// PolyBench's 3mm: E = A·B, F = C·D, G = E·F.
#include "matmul.hpp"

template <typename Real>
void three_products(paceline::Case& c) {
  const long ni = c.param("ni", 1);
  const long nj = c.param("nj", 1);
  const long nk = c.param("nk", 1);
  const long nl = c.param("nl", 1);
  const long nm = c.param("nm", 1);
  auto a = c.input<Real>("A", ni * nk);
  auto b = c.input<Real>("B", nk * nj);
  auto third = c.input<Real>("C", nj * nm);
  auto d = c.input<Real>("D", nm * nl);
  auto e = c.output<Real>("E", ni * nj).terms(nk);
  auto f = c.output<Real>("F", nj * nl).terms(nm);
  auto g = c.output<Real>("G", ni * nl).terms(nk + nm + nj);
  c.flops(2 * nj * (ni * nk + nm * nl + ni * nl));

  c.reference([&] {
    paceline::suites::add_product(nk, 1, a.initial(), b.initial(), e.expected());
    paceline::suites::add_product(nm, 1, third.initial(), d.initial(), f.expected());
    paceline::suites::add_product(nj, 1, e.expected(), f.expected(), g.expected());
  });
  c.run([&] {
    paceline::launch<MatMul<Real>>({ni, nj}, nj, nk, 1, a, b, 0, e);
    paceline::launch<MatMul<Real>>({nj, nl}, nl, nm, 1, third, d, 0, f);
    paceline::launch<MatMul<Real>>({ni, nl}, nl, nj, 1, e, f, 0, g);
  });
}

PACELINE_BENCHMARK(three_products, float, double)
    .name("3mm")
    .about("G = (A * B) * (C * D)")
    .size("mini", {{"ni", 16}, {"nj", 18}, {"nk", 20}, {"nl", 22}, {"nm", 24}})
    .size("small", {{"ni", 40}, {"nj", 50}, {"nk", 60}, {"nl", 70}, {"nm", 80}})
    .size("medium", {{"ni", 180}, {"nj", 190}, {"nk", 200}, {"nl", 210}, {"nm", 220}})
    .size("large", {{"ni", 800}, {"nj", 900}, {"nk", 1000}, {"nl", 1100}, {"nm", 1200}})
    .size("extralarge", {{"ni", 1600}, {"nj", 1800}, {"nk", 2000}, {"nl", 2200}, {"nm", 2400}})
    .default_size("large")
    .alias("n", {"ni", "nj", "nk", "nl", "nm"});
