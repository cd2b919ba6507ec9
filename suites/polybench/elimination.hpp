// Gaussian elimination and substitution as wavefronts, and matrices that need no pivoting.
#pragma once

#include <paceline/paceline.hpp>

// Launched over the rows below k.
PACELINE_KERNEL(Multipliers, (long row, long k, long n, real* a),
                { a[(k + 1 + row) * n + k] /= a[k * n + k]; });

// Launched over the rows below k and the columns to its right.
PACELINE_KERNEL(Eliminate, (long row, long column, long k, long n, real* a), {
  const long i = k + 1 + row;
  const long j = k + 1 + column;
  a[i * n + j] -= a[i * n + k] * a[k * n + j];
});

// Takes unknown k out of the later equations. The triangle is stored by columns.
PACELINE_KERNEL(SubstituteForward, (long row, long k, long n, const real* lower, real* x), {
  const long i = k + 1 + row;
  x[i] -= lower[k * n + i] * (x[k] / lower[k * n + k]);
});

PACELINE_KERNEL(DivideByDiagonal, (long i, long n, const real* a, real* x),
                { x[i] /= a[i * n + i]; });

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

// A = L·U in place, with ones on L's diagonal.
template <typename Real>
void factorise(long n, const Buffer<Real>& a) {
  for (long k = 0; k + 1 < n; ++k) {
    launch<Multipliers<Real>>(n - k - 1, k, n, a);
    launch<Eliminate<Real>>({n - k - 1, n - k - 1}, k, n, a);
  }
}

// x holds the right side, and then the solution.
template <typename Real>
void solve_lower(long n, const Buffer<Real>& lower, const Buffer<Real>& x) {
  for (long k = 0; k + 1 < n; ++k) launch<SubstituteForward<Real>>(n - k - 1, k, n, lower, x);
  launch<DivideByDiagonal<Real>>(n, n, lower, x);
}

}  // namespace paceline::suites
