// Short sums in Highway, as shallow trees of additions. This file is compiled once for each
// instruction set.
#include <hwy/highway.h>

#include "sums.hpp"

HWY_BEFORE_NAMESPACE();
namespace paceline::suites::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <long Vectors, typename Tag, typename Real>
HWY_INLINE hn::Vec<Tag> tree(Tag tag, const Real* values) {
  if constexpr (Vectors == 1) {
    return hn::Load(tag, values);
  } else {
    const Real* second_half = values + Vectors / 2 * hn::MaxLanes(tag);
    return hn::Add(tree<Vectors / 2>(tag, values), tree<Vectors / 2>(tag, second_half));
  }
}

// Trees of 1, 2, 4 and 8 vectors join the total in the order in which they finish. The last vector
// reaches into the buffer's padding, and is masked. Branches depend only on `count`.
template <long MostLanes, bool HasStart, typename Real>
HWY_INLINE Real sum_in_lanes(const Real* values, long count, const Real* start) {
  const hn::CappedTag<Real, MostLanes> tag;
  constexpr unsigned long lanes = hn::MaxLanes(tag);
  const unsigned long whole = (count - 1) / lanes;
  const Real* end = values + whole * lanes;
  auto total = hn::IfThenElseZero(hn::FirstN(tag, count - whole * lanes), hn::Load(tag, end));
  if constexpr (HasStart) {
    total = hn::Add(total, hn::IfThenElseZero(hn::FirstN(tag, 1), hn::Set(tag, *start)));
  }
  if ((whole & 1) != 0) total = hn::Add(total, tree<1>(tag, end -= lanes));
  if ((whole & 2) != 0) total = hn::Add(total, tree<2>(tag, end -= 2 * lanes));
  if ((whole & 4) != 0) total = hn::Add(total, tree<4>(tag, end -= 4 * lanes));
  for (; values != end; values += 8 * lanes) total = hn::Add(total, tree<8>(tag, values));
  return hn::GetLane(hn::SumOfLanes(tag, total));
}

// Each halving of a wide vector costs a slow shuffle, so short sums take narrow ones.
template <bool HasStart, typename Real>
HWY_INLINE Real short_sum(const Real* values, long count, const Real* start) {
  if (count <= 48) return sum_in_lanes<4, HasStart>(values, count, start);
  if (count <= 128) return sum_in_lanes<8, HasStart>(values, count, start);
  return sum_in_lanes<line_values, HasStart>(values, count, start);
}

// The rows are contiguous, and the order is free: they are one sum.
template <typename Real>
HWY_NOINLINE Real outer_carried(const Real* values, long n, const Real* start) {
  return short_sum<false>(values, carried_rows * n, start);
}

template <typename Real>
HWY_NOINLINE Real constant(const Real* values, long n, const Real* start) {
  return short_sum<false>(values, n, start);
}

template <typename Real>
HWY_NOINLINE Real loaded(const Real* values, long n, const Real* start) {
  return short_sum<true>(values, n, start);
}

inline void find_sums(ShortSums<uint32_t>& u32, ShortSums<float>& f32) {
  u32 = {outer_carried<uint32_t>, constant<uint32_t>, loaded<uint32_t>};
  f32 = {outer_carried<float>, constant<float>, loaded<float>};
}

}  // namespace paceline::suites::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
