// PolyBench's gramschmidt: A = Q·R by the modified Gram-Schmidt process. A has n rows and m
// columns, since more columns than rows could not be independent.
#include <numeric>
#include <vector>

#include "../common/arrays.hpp"
#include "elimination.hpp"

// Column k times each column from k on, in bands of 32 rows.
PACELINE_LOOP(
    BandProducts, (long band, long column, long k, long n, long m, const real* a, real* parts),
    (i, 32 * band, min(32 * band + 32, n)), sum, { sum += a[i * m + k] * a[i * m + k + column]; },
    { parts[band * m + column] = sum; });

PACELINE_LOOP(
    AddBands, (long column, long k, long bands, long m, const real* parts, real* products),
    (band, 0, bands), sum, { sum += parts[band * m + column]; },
    { products[k * m + k + column] = sum; });

PACELINE_KERNEL(Project, (long i, long column, long k, long m, const real* products, real* a), {
  const long j = k + 1 + column;
  a[i * m + j] -= a[i * m + k] / products[k * m + k] * products[k * m + j];
});

PACELINE_KERNEL(Normalise, (long i, long j, long m, const real* products, real* q, real* r), {
  q[i * m + j] /= sqrt(products[j * m + j]);
  if (i < m) r[i * m + j] = j < i ? 0 : products[i * m + j] / sqrt(products[i * m + i]);
});

template <typename Real>
void gramschmidt(paceline::Case& c) {
  const long m = c.param("m", 1);
  const long n = c.param("n", m);
  const long bands = (n + 31) / 32;
  const double size = paceline::suites::noise_size(n);
  auto a = c.input<Real>("A", n * m, paceline::suites::near_identity(n, m));
  auto q = c.output<Real>("Q", n * m).terms(n + m).magnitude(size);
  auto r = c.output<Real>("R", m * m).terms(n + m).magnitude(size);
  auto parts = c.scratch<Real>("parts", bands * m);
  auto products = c.scratch<Real>("products", m * m);
  c.flops(2 * n * m * m);

  // The classical process: each column of A is projected on the finished columns of Q.
  c.reference([&] {
    const auto basis = q.expected();
    for (long j = 0; j < m; ++j) {
      std::vector<double> along(j);
      for (long i = 0; i < n; ++i) {
        const double value = a[i * m + j];
        for (long k = 0; k < j; ++k) along[k] += basis[i * m + k] * value;
      }
      double square = 0;
      for (long i = 0; i < n; ++i) {
        const auto row = basis.subspan(i * m);
        row[j] = a[i * m + j] - std::inner_product(along.begin(), along.end(), row.begin(), 0.0);
        square += row[j] * row[j];
      }
      along.push_back(std::sqrt(square));
      for (long i = 0; i < n; ++i) basis[i * m + j] /= along[j];
      for (long k = 0; k <= j; ++k) r.expected(k * m + j) = along[k];
    }
  });
  c.run([&] {
    paceline::launch<CopyAll<Real>>(n * m, a, q);
    for (long k = 0; k < m; ++k) {
      paceline::launch<BandProducts<Real>>({bands, m - k}, k, n, m, q, parts);
      paceline::launch<AddBands<Real>>(m - k, k, bands, m, parts, products);
      paceline::launch<Project<Real>>({n, m - k - 1}, k, m, products, q);
    }
    paceline::launch<Normalise<Real>>({n, m}, m, products, q, r);
  });
}

PACELINE_BENCHMARK(gramschmidt, float, double)
    .about("A = Q * R, by modified Gram-Schmidt")
    .size("mini", {{"m", 20}, {"n", 30}})
    .size("small", {{"m", 60}, {"n", 80}})
    .size("medium", {{"m", 200}, {"n", 240}})
    .size("large", {{"m", 1000}, {"n", 1200}})
    .size("extralarge", {{"m", 2000}, {"n", 2600}})
    .default_size("large");
