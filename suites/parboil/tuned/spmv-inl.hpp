// One thread's slices of spmv in Highway. This file is compiled once for each instruction set.
#include <hwy/highway.h>

#include <array>

#include "sliced_product.hpp"

HWY_BEFORE_NAMESPACE();
namespace paceline::suites::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename Tag, typename Real>
HWY_INLINE hn::Vec<Tag> gather(Tag tag, const Real* x, const int* columns) {
  const auto indices = hn::LoadU(hn::Rebind<int, Tag>{}, columns);
  if constexpr (sizeof(Real) == sizeof(int)) {
    return hn::GatherIndex(tag, x, indices);
  } else {
    return hn::GatherIndex(tag, x, hn::PromoteTo(hn::RebindToSigned<Tag>{}, indices));
  }
}

// In entries. Without the hints, a gather waits for its slowest element before the next ones start.
constexpr long operand_lookahead = 256;
constexpr long matrix_lookahead = 768;

template <typename Real>
HWY_INLINE void fetch_ahead(const SlicedProduct<Real>& job, long at) {
  HWY_UNROLL(32)
  for (long lane = 0; lane < slice_rows; ++lane) {
    __builtin_prefetch(job.x + job.columns[at + operand_lookahead + lane], 0, 2);
  }
  for (long lane = 0; lane < slice_rows; lane += 64 / sizeof(Real)) {
    __builtin_prefetch(job.values + at + matrix_lookahead + lane, 0, 2);
    __builtin_prefetch(job.columns + at + matrix_lookahead + lane, 0, 2);
  }
}

template <typename Real>
void multiply_slices(const SlicedProduct<Real>& job, long begin, long end) {
  const hn::ScalableTag<Real> tag;
  constexpr long lanes = hn::MaxLanes(tag);
  constexpr long vectors = slice_rows / lanes;
  for (long slice = begin; slice < end; ++slice) {
    hn::Vec<decltype(tag)> sums[vectors];  // NOLINT(modernize-avoid-c-arrays)
    for (auto& sum : sums) sum = hn::Zero(tag);
    for (long at = job.starts[slice]; at < job.starts[slice + 1]; at += slice_rows) {
      if (at + matrix_lookahead < job.starts[end]) fetch_ahead(job, at);
      for (long v = 0; v < vectors; ++v) {
        const long first = at + v * lanes;
        sums[v] = hn::MulAdd(hn::LoadU(tag, job.values + first),
                             gather(tag, job.x, job.columns + first), sums[v]);
      }
    }
    std::array<Real, slice_rows> totals;
    for (long v = 0; v < vectors; ++v) hn::StoreU(sums[v], tag, &totals[v * lanes]);
    for (long lane = 0; lane < slice_rows; ++lane) {
      const int row = job.rows[slice * slice_rows + lane];
      if (row >= 0) job.y[row] = totals[lane];
    }
  }
}

inline void multiply_slices_f32(const SlicedProduct<float>& job, long begin, long end) {
  multiply_slices(job, begin, end);
}

inline void multiply_slices_f64(const SlicedProduct<double>& job, long begin, long end) {
  multiply_slices(job, begin, end);
}

}  // namespace paceline::suites::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
