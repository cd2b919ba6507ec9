// One thread's products of a matrix and of its transpose with a vector, in one pass over the
// matrix. This file is compiled once for each instruction set.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "both_products.hpp"

HWY_BEFORE_NAMESPACE();
namespace paceline::suites::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// dots = rows·x, and sums += factors·added, for `Rows` rows of each.
template <long Rows, typename Real>
HWY_INLINE void dot_and_add(long columns, const Real* rows, const Real* x, Real* dots,
                            const Real* added, const Real* factors, Real* sums) {
  const hn::ScalableTag<Real> tag;
  constexpr long lanes = hn::MaxLanes(tag);
  hn::Vec<decltype(tag)> totals[Rows];   // NOLINT(modernize-avoid-c-arrays)
  hn::Vec<decltype(tag)> weights[Rows];  // NOLINT(modernize-avoid-c-arrays)
  for (long i = 0; i < Rows; ++i) {
    totals[i] = hn::Zero(tag);
    weights[i] = hn::Set(tag, factors[i]);
  }
  const long whole = columns - columns % lanes;
  for (long j = 0; j < whole; j += lanes) {
    const auto operand = hn::LoadU(tag, x + j);
    auto sum = hn::LoadU(tag, sums + j);
    for (long i = 0; i < Rows; ++i) {
      totals[i] = hn::MulAdd(hn::LoadU(tag, rows + i * columns + j), operand, totals[i]);
      sum = hn::MulAdd(hn::LoadU(tag, added + i * columns + j), weights[i], sum);
    }
    hn::StoreU(sum, tag, sums + j);
  }
  for (long i = 0; i < Rows; ++i) {
    dots[i] = hn::GetLane(hn::SumOfLanes(tag, totals[i]));
    for (long j = whole; j < columns; ++j) {
      dots[i] += rows[i * columns + j] * x[j];
      sums[j] += factors[i] * added[i * columns + j];
    }
  }
}

// Rows are added one step after their dots are known. They then come from the cache, while the
// next rows keep the memory busy. The first step adds nothing, and the last one's dots are spare.
template <long Rows, typename Real>
void multiply_rows(const BothProducts<Real>& job, long begin, long end) {
  if (begin == end) return;
  const auto row = [&](long i) { return job.a + i * job.columns; };
  const Real* factors = job.y ? job.y : job.ax;
  Real zeros[Rows] = {};  // NOLINT(modernize-avoid-c-arrays)
  dot_and_add<Rows>(job.columns, row(begin), job.x, job.ax + begin, row(begin), zeros, job.aty);
  for (long i = begin; i < end; i += Rows) {
    const long next = i + Rows < end ? i + Rows : i;
    dot_and_add<Rows>(job.columns, row(next), job.x, next == i ? zeros : job.ax + next, row(i),
                      factors + i, job.aty);
  }
}

template <typename Real>
void multiply_both(const BothProducts<Real>& job) {
  constexpr long rows_at_once = 4;
  const long whole = job.rows - job.rows % rows_at_once;
  multiply_rows<rows_at_once>(job, 0, whole);
  multiply_rows<1>(job, whole, job.rows);
}

inline void multiply_both_f32(const BothProducts<float>& job) {
  multiply_both(job);
}

inline void multiply_both_f64(const BothProducts<double>& job) {
  multiply_both(job);
}

}  // namespace paceline::suites::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
