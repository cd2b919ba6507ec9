// One thread's products of a matrix and of its transpose with a vector, in one pass over the
// matrix. This file is compiled once for each instruction set.
#include <hwy/highway.h>

#include <array>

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

// For Aᵀ·y, each row is used twice as it arrives. Returns where the whole steps end.
template <long Rows, typename Real>
long multiply_side_by_side(const BothProducts<Real>& job, long begin) {
  long i = begin;
  for (; i + Rows <= job.rows; i += Rows) {
    const Real* rows = job.a + i * job.columns;
    dot_and_add<Rows>(job.columns, rows, job.x, job.ax + i, rows, job.y + i, job.aty);
  }
  return i;
}

// For Aᵀ·(A·x), rows are added one step after their dots are known. They then come from the cache,
// while the next rows keep the memory busy. The first step adds nothing, and the last one's dots
// are spare.
template <long Rows, typename Real>
long multiply_one_step_behind(const BothProducts<Real>& job, long begin) {
  const long end = job.rows - (job.rows - begin) % Rows;
  if (begin == end) return end;
  const auto row = [&](long i) { return job.a + i * job.columns; };
  std::array<Real, Rows> spare{};
  dot_and_add<Rows>(job.columns, row(begin), job.x, job.ax + begin, row(begin), spare.data(),
                    job.aty);
  for (long i = begin; i < end; i += Rows) {
    const bool is_last = i + Rows == end;
    dot_and_add<Rows>(job.columns, row(is_last ? i : i + Rows), job.x,
                      is_last ? spare.data() : job.ax + i + Rows, row(i), job.ax + i, job.aty);
  }
  return end;
}

// One core draws more from memory with more rows under way, but those that wait must fit its cache.
template <typename Real>
void multiply_both(const BothProducts<Real>& job) {
  if (job.y) {
    multiply_side_by_side<1>(job, multiply_side_by_side<8>(job, 0));
  } else {
    multiply_one_step_behind<1>(job, multiply_one_step_behind<4>(job, 0));
  }
}

inline void multiply_both_f32(const BothProducts<float>& job) {
  multiply_both(job);
}

inline void multiply_both_f64(const BothProducts<double>& job) {
  multiply_both(job);
}

}  // namespace paceline::suites::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
