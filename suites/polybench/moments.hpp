// The sums of products of deviations, from which covariance and correlation both follow.
#pragma once

#include <vector>

#include "../common/arrays.hpp"
#include "matmul.hpp"
#include "triangle.hpp"

PACELINE_LOOP(
    ColumnMeans, (long j, long n, long m, const real* data, real* means), (k, 0, n), sum,
    { sum += data[k * m + j]; }, { means[j] = sum / (real)n; });

PACELINE_KERNEL(Centre,
                (long k, long j, long m, const real* data, const real* means, real* centred),
                { centred[k * m + j] = data[k * m + j] - means[j]; });

PACELINE_LOOP(
    ColumnProducts,
    (long row, long j, long top, long n, long m, const real* centred, real* moments), (k, 0, n),
    sum, { sum += centred[k * m + top + row] * centred[k * m + j]; },
    { moments[(top + row) * m + j] = sum; });

namespace paceline::suites {

// Of n observations, each a row of m variables.
template <typename Real>
class Moments {
 public:
  Moments(Case& c, long n, long m)
      : n_(n),
        m_(m),
        data_(c.input<Real>("data", n * m)),
        means_(c.scratch<Real>("means", m)),
        centred_(c.scratch<Real>("centred", n * m)),
        moments_(c.scratch<Real>("moments", m * m)) {}

  // Only the lower triangle of the result is meant.
  Buffer<Real> compute() const {
    launch<ColumnMeans<Real>>(m_, n_, m_, data_, means_);
    launch<Centre<Real>>({n_, m_}, m_, data_, means_, centred_);
    for_lower_bands(m_, [&](long top, long rows, long columns) {
      launch<ColumnProducts<Real>>({rows, columns}, top, n_, m_, centred_, moments_);
    });
    return moments_;
  }

  std::vector<double> reference() const {
    std::vector<double> by_observation(n_ * m_);
    std::vector<double> by_variable(m_ * n_);
    for (long j = 0; j < m_; ++j) {
      double sum = 0;
      for (long k = 0; k < n_; ++k) sum += data_[k * m_ + j];
      for (long k = 0; k < n_; ++k) {
        by_variable[j * n_ + k] = data_[k * m_ + j] - sum / static_cast<double>(n_);
        by_observation[k * m_ + j] = by_variable[j * n_ + k];
      }
    }
    std::vector<double> moments(m_ * m_);
    add_product(n_, 1, std::span(by_variable), std::span(by_observation), moments);
    return moments;
  }

 private:
  long n_;
  long m_;
  Buffer<Real> data_;
  Buffer<Real> means_;
  Buffer<Real> centred_;
  Buffer<Real> moments_;
};

}  // namespace paceline::suites
