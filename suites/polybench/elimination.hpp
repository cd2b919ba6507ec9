// Gaussian elimination and substitution as wavefronts.
#pragma once

#include <paceline/paceline.hpp>

#include "../common/factors.hpp"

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
