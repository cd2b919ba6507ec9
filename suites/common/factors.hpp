// Matrices that need no pivoting, and the reference for their LU factors.
#pragma once

#include <paceline/paceline.hpp>
#include <vector>

namespace paceline::suites {

inline double noise_size(long n) {
  return 0.5 / std::sqrt(static_cast<double>(n));
}

// A generator of the identity plus noise whose norm is about 0.6, for a matrix with at least as
// many rows as columns. The condition number stays near 4 at every size.
inline auto near_identity(long rows, long columns) {
  return [columns, size = noise_size(rows)](long at, Random& random) {
    return (at / columns == at % columns ? 1 : 0) + random.uniform(-size, size);
  };
}

// An n × n matrix that a call must turn into L and U, with A = L·U and ones on L's diagonal.
template <typename Real>
Buffer<Real> matrix_to_factorise(Case& c, long n) {
  auto a = c.in_out<Real>("A", n * n, near_identity(n, n));
  c.flops(n * (n - 1) * (4 * n + 1) / 6);
  return a.terms(n + 1).magnitude(noise_size(n));
}

// Doolittle's method: a row at a time, from the finished rows above it.
template <typename Real>
void expect_factors(long n, const Buffer<Real>& a) {
  const auto factors = a.expected();
  for (long i = 0; i < n; ++i) {
    std::vector<double> sums(n);
    for (long k = 0; k < i; ++k) {
      const double lower = (a[i * n + k] - sums[k]) / factors[k * n + k];
      factors[i * n + k] = lower;
      for (long j = k + 1; j < n; ++j) sums[j] += lower * factors[k * n + j];
    }
    for (long j = i; j < n; ++j) factors[i * n + j] -= sums[j];
  }
}

}  // namespace paceline::suites
