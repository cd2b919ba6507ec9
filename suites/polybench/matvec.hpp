// Matrix-vector products in two launches, so that neighbouring threads read neighbouring elements
// whether or not the matrix is transposed.
#pragma once

#include <paceline/paceline.hpp>

// Each of 32 lanes takes every 32nd element of a row. What is left over falls to the second launch.
PACELINE_LOOP(
    RowParts, (long i, long lane, long columns, const real* a, const real* x, real* parts),
    (group, 0, columns / 32), sum,
    { sum += a[i * columns + 32 * group + lane] * x[32 * group + lane]; },
    { parts[i * 32 + lane] = sum; });

PACELINE_KERNEL(RowTotals,
                (long i, long columns, real alpha, const real* a, const real* x, const real* parts,
                 real beta, real* y),
                {
                  real sum = 0;
                  for (long lane = 0; lane < 32; ++lane) sum += parts[i * 32 + lane];
                  for (long j = columns / 32 * 32; j < columns; ++j)
                    sum += a[i * columns + j] * x[j];
                  y[i] = alpha * sum + (beta == 0 ? 0 : beta * y[i]);
                });

// Each band of 32 rows leaves a sum for each column.
PACELINE_LOOP(
    ColumnParts,
    (long band, long j, long rows, long columns, const real* a, const real* x, real* parts),
    (i, 32 * band, min(32 * band + 32, rows)), sum, { sum += a[i * columns + j] * x[i]; },
    { parts[band * columns + j] = sum; });

PACELINE_LOOP(
    ColumnTotals,
    (long j, long bands, long columns, real alpha, const real* parts, real beta, real* y),
    (band, 0, bands), sum, { sum += parts[band * columns + j]; },
    { y[j] = alpha * sum + (beta == 0 ? 0 : beta * y[j]); });

namespace paceline::suites {

// For row-major matrices of one shape. As in BLAS, a beta of zero discards whatever y held.
template <typename Real>
class MatVec {
 public:
  using Array = Buffer<Real>;

  MatVec(Case& c, long rows, long columns)
      : rows_(rows),
        columns_(columns),
        parts_(c.scratch<Real>("parts", max(rows * 32, bands() * columns))) {}

  // y = alpha·A·x + beta·y
  void plain(double alpha, const Array& a, const Array& x, double beta, const Array& y) const {
    launch<RowParts<Real>>({rows_, 32}, columns_, a, x, parts_);
    launch<RowTotals<Real>>(rows_, columns_, alpha, a, x, parts_, beta, y);
  }

  // y = alpha·Aᵀ·x + beta·y
  void transposed(double alpha, const Array& a, const Array& x, double beta, const Array& y) const {
    launch<ColumnParts<Real>>({bands(), columns_}, rows_, columns_, a, x, parts_);
    launch<ColumnTotals<Real>>(columns_, bands(), columns_, alpha, parts_, beta, y);
  }

  // ax = A·x + beta·ax and aty = Aᵀ·y + beta·aty. `y` may be `ax` if beta is zero. A variant may do
  // both in one pass over A; it then gets a null pointer for such a y.
  void both(const Array& a, const Array& x, const Array& y, double beta, const Array& ax,
            const Array& aty) const {
    if (fused_) {
      const Real* own_y = y.on_device() == ax.on_device() ? nullptr : y.on_device();
      fused_(rows_, columns_, a.on_device(), x.on_device(), own_y, beta, ax.on_device(),
             aty.on_device());
      return;
    }
    plain(1, a, x, beta, ax);
    transposed(1, a, y, beta, aty);
  }

 private:
  using Both = void(long rows, long columns, const Real* a, const Real* x, const Real* y, Real beta,
                    Real* ax, Real* aty);

  long bands() const { return (rows_ + 31) / 32; }

  long rows_;
  long columns_;
  Array parts_;
  Both* fused_ = replaceable<Both>("BothProducts", nullptr);
};

}  // namespace paceline::suites
