// PolyBench's doitgen: each vector along the last axis of A is multiplied by the matrix C4.
#include "../common/arrays.hpp"
#include "matmul.hpp"

template <typename Real>
void doitgen(paceline::Case& c) {
  const long vectors = c.param("nr", 1) * c.param("nq", 1);
  const long np = c.param("np", 1);
  auto c4 = c.input<Real>("C4", np * np);
  auto a = c.in_out<Real>("A", vectors * np).terms(np);
  auto sums = c.scratch<Real>("sums", vectors * np);
  c.flops(2 * vectors * np * np);

  c.reference([&] {
    for (double& value : a.expected()) value = 0;
    paceline::suites::add_product(np, 1, a.initial(), c4.initial(), a.expected());
  });
  c.run([&] {
    paceline::launch<MatMul<Real>>({vectors, np}, np, np, 1, a, c4, 0, sums);
    paceline::launch<CopyAll<Real>>(vectors * np, sums, a);
  });
}

PACELINE_BENCHMARK(doitgen, float, double)
    .about("a tensor times a matrix, along its last axis")
    .size("mini", {{"nq", 8}, {"nr", 10}, {"np", 12}})
    .size("small", {{"nq", 20}, {"nr", 25}, {"np", 30}})
    .size("medium", {{"nq", 40}, {"nr", 50}, {"np", 60}})
    .size("large", {{"nq", 140}, {"nr", 150}, {"np", 160}})
    .size("extralarge", {{"nq", 220}, {"nr", 250}, {"np", 270}})
    .default_size("large")
    .alias("n", {"nq", "nr", "np"});
