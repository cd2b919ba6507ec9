// One thread's rows of the 5-point stencil. This file is compiled once for each instruction set.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace paceline::suites::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename Tag, typename Real>
HWY_INLINE hn::Vec<Tag> mean_of_five(Tag tag, long n, Real weight, const Real* centre) {
  const auto beside = hn::Add(hn::LoadU(tag, centre - 1), hn::LoadU(tag, centre + 1));
  const auto across = hn::Add(hn::LoadU(tag, centre - n), hn::LoadU(tag, centre + n));
  return hn::Mul(hn::Set(tag, weight), hn::Add(hn::Add(beside, across), hn::LoadU(tag, centre)));
}

// Only whole cache lines may bypass the cache, so the ends of a row are stored in the usual way.
template <bool BypassCache, typename Real>
HWY_INLINE void relax_row(long count, long n, Real weight, const Real* from, Real* to) {
  const hn::ScalableTag<Real> tag;
  const hn::CappedTag<Real, 1> one;
  constexpr long lanes = hn::MaxLanes(tag);
  constexpr long line = 64 / sizeof(Real);
  const long into_line = reinterpret_cast<std::uintptr_t>(to) % 64 / sizeof(Real);
  const long begin = std::min(count, (line - into_line) % line);
  const long end = count - (count - begin) % line;
  for (long j = 0; j < begin; ++j) hn::StoreU(mean_of_five(one, n, weight, from + j), one, to + j);
  for (long j = begin; j < end; j += lanes) {
    if constexpr (BypassCache) {
      hn::Stream(mean_of_five(tag, n, weight, from + j), tag, to + j);
    } else {
      hn::Store(mean_of_five(tag, n, weight, from + j), tag, to + j);
    }
  }
  for (long j = end; j < count; ++j)
    hn::StoreU(mean_of_five(one, n, weight, from + j), one, to + j);
}

// `from` and `to` are at the first point to compute, and rows are n apart.
template <typename Real>
void relax_rows(long rows, long columns, long n, Real weight, const Real* from, Real* to,
                bool bypass_cache) {
  for (long first = 0; first < rows * n; first += n) {
    if (bypass_cache) {
      relax_row<true>(columns, n, weight, from + first, to + first);
    } else {
      relax_row<false>(columns, n, weight, from + first, to + first);
    }
  }
  if (bypass_cache) hwy::FlushStream();
}

inline auto find_relax_f32() {
  return relax_rows<float>;
}
inline auto find_relax_f64() {
  return relax_rows<double>;
}

}  // namespace paceline::suites::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
