// PolyBench's cholesky: the lower triangle of a positive definite A becomes L, with A = L·Lᵀ.
#include "elimination.hpp"

// Launched over the rows from k on. The copy lets the update read the column with unit stride.
PACELINE_KERNEL(PivotColumn, (long row, long k, long n, const real* a, real* pivots),
                { pivots[row] = a[(k + row) * n + k] / sqrt(a[k * n + k]); });

// Launched over the rows and columns from k on.
PACELINE_KERNEL(UpdateRest, (long row, long column, long k, long n, const real* pivots, real* a), {
  if (column > row) return;
  const long at = (k + row) * n + k + column;
  a[at] = column == 0 ? pivots[row] : a[at] - pivots[row] * pivots[column];
});

template <typename Real>
void cholesky(paceline::Case& c) {
  const long n = c.param("n", 1);
  auto a = c.in_out<Real>("A", n * n, paceline::suites::near_identity(n, n));
  a.terms(n + 1).magnitude(paceline::suites::noise_size(n));
  auto pivots = c.scratch<Real>("pivots", n);
  c.flops(n * (n + 1) * (2 * n + 1) / 6);

  c.reference([&] {
    const auto l = a.expected();
    for (long i = 0; i < n; ++i) {
      for (long j = 0; j <= i; ++j) {
        double sum = 0;
        for (long k = 0; k < j; ++k) sum += l[i * n + k] * l[j * n + k];
        const double rest = a[i * n + j] - sum;
        l[i * n + j] = i == j ? std::sqrt(rest) : rest / l[j * n + j];
      }
    }
  });
  c.run([&] {
    for (long k = 0; k < n; ++k) {
      paceline::launch<PivotColumn<Real>>(n - k, k, n, a, pivots);
      paceline::launch<UpdateRest<Real>>({n - k, n - k}, k, n, pivots, a);
    }
  });
}

PACELINE_BENCHMARK(cholesky, float, double)
    .about("A = L * L', in place")
    .size("mini", {{"n", 40}})
    .size("small", {{"n", 120}})
    .size("medium", {{"n", 400}})
    .size("large", {{"n", 2000}})
    .size("extralarge", {{"n", 4000}})
    .default_size("large");
