// PolyBench's ludcmp: solves A·x = b by LU factors. A is stored by columns, so that the factors of
// the stored matrix are those of A transposed, and both substitutions read with unit stride.
#include "../common/arrays.hpp"
#include "elimination.hpp"

// Takes unknown k out of the earlier equations. This factor has ones on its diagonal.
PACELINE_KERNEL(SubstituteBack, (long i, long k, long n, const real* upper, real* x),
                { x[i] -= upper[k * n + i] * x[k]; });

template <typename Real>
void ludcmp(paceline::Case& c) {
  const long n = c.param("n", 1);
  auto a = c.input<Real>("A", n * n, paceline::suites::near_identity(n, n));
  auto factors = c.scratch<Real>("LU", n * n);
  auto x = c.output<Real>("x", n).terms(3 * n).magnitude(1);

  // The right side is made from a known solution.
  auto solution = c.input<Real>("solution", n);
  auto b = c.input<Real>("b", n, [&](long i) {
    double sum = 0;
    for (long j = 0; j < n; ++j) sum += a[j * n + i] * solution[j];
    return sum;
  });
  c.flops(n * (n - 1) * (4 * n + 1) / 6 + 2 * n * n);

  c.reference([&] {
    for (long i = 0; i < n; ++i) x.expected(i) = solution[i];
  });
  c.run([&] {
    paceline::launch<CopyAll<Real>>(n * n, a, factors);
    paceline::launch<CopyAll<Real>>(n, b, x);
    paceline::suites::factorise(n, factors);
    paceline::suites::solve_lower(n, factors, x);
    for (long k = n - 1; k > 0; --k) paceline::launch<SubstituteBack<Real>>(k, k, n, factors, x);
  });
}

PACELINE_BENCHMARK(ludcmp, float, double)
    .about("solves A * x = b by LU factors")
    .size("mini", {{"n", 40}})
    .size("small", {{"n", 120}})
    .size("medium", {{"n", 400}})
    .size("large", {{"n", 2000}})
    .size("extralarge", {{"n", 4000}})
    .default_size("large");
