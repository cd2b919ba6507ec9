// PolyBench's lu: A becomes L and U, with A = L·U and ones on L's diagonal. There is no pivoting.
#include "elimination.hpp"

template <typename Real>
void lu(paceline::Case& c) {
  const long n = c.param("n", 1);
  const auto a = paceline::suites::matrix_to_factorise<Real>(c, n);
  c.reference([&] { paceline::suites::expect_factors(n, a); });
  c.run([&] { paceline::suites::factorise(n, a); });
}

PACELINE_BENCHMARK(lu, float, double)
    .about("A = L * U, in place")
    .size("mini", {{"n", 40}})
    .size("small", {{"n", 120}})
    .size("medium", {{"n", 400}})
    .size("large", {{"n", 2000}})
    .size("extralarge", {{"n", 4000}})
    .default_size("large");
