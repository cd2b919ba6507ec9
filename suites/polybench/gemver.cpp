// PolyBench's gemver: A += u1·v1ᵀ + u2·v2ᵀ, then x += beta·Aᵀ·y + z, then w += alpha·A·x.
#include "matvec.hpp"

PACELINE_KERNEL(RankTwo,
                (long i, long j, long n, const real* u1, const real* v1, const real* u2,
                 const real* v2, real* a),
                { a[i * n + j] += u1[i] * v1[j] + u2[i] * v2[j]; });

PACELINE_KERNEL(AddVector, (long i, const real* z, real* x), { x[i] += z[i]; });

template <typename Real>
void gemver(paceline::Case& c) {
  const long n = c.param("n", 1);
  const double alpha = 1.5;
  const double beta = 1.2;
  auto u1 = c.input<Real>("u1", n);
  auto v1 = c.input<Real>("v1", n);
  auto u2 = c.input<Real>("u2", n);
  auto v2 = c.input<Real>("v2", n);
  auto y = c.input<Real>("y", n);
  auto z = c.input<Real>("z", n);
  auto a = c.in_out<Real>("A", n * n).terms(3);
  auto x = c.in_out<Real>("x", n).terms(n + 5);
  auto w = c.in_out<Real>("w", n).terms(2 * n + 6);
  const paceline::suites::MatVec<Real> product(c, n, n);
  c.bytes(3 * n * n * sizeof(Real));  // the first product could share the update's pass

  c.reference([&] {
    for (long i = 0; i < n; ++i) {
      x.expected(i) += z[i];
      for (long j = 0; j < n; ++j) {
        a.expected(i * n + j) += u1[i] * v1[j] + u2[i] * v2[j];
        x.expected(j) += beta * a.expected(i * n + j) * y[i];
      }
    }
    for (long i = 0; i < n; ++i) {
      for (long j = 0; j < n; ++j) w.expected(i) += alpha * a.expected(i * n + j) * x.expected(j);
    }
  });
  c.run([&] {
    paceline::launch<RankTwo<Real>>({n, n}, n, u1, v1, u2, v2, a);
    product.transposed(beta, a, y, 1, x);
    paceline::launch<AddVector<Real>>(n, z, x);
    product.plain(alpha, a, x, 1, w);
  });
}

PACELINE_BENCHMARK(gemver, float, double)
    .about("a rank-two update of A, then two products with it")
    .size("mini", {{"n", 40}})
    .size("small", {{"n", 120}})
    .size("medium", {{"n", 400}})
    .size("large", {{"n", 2000}})
    .size("extralarge", {{"n", 4000}})
    .default_size("large");
