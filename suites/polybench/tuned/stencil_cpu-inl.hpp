// One thread's rows of the 5-point stencil. This file is compiled once for each instruction set.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>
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

// One core draws more from memory with several rows under way. Only whole cache lines may bypass
// the cache, so the ends of a row are stored in the usual way.
template <long Rows, bool BypassCache, typename Real>
HWY_INLINE void relax_together(long columns, long n, Real weight, const Real* from, Real* to) {
  const hn::ScalableTag<Real> tag;
  const hn::CappedTag<Real, 1> one;
  constexpr long line = 64 / sizeof(Real);
  constexpr long lookahead = 32 * line;
  const long in_lines = std::max(0L, columns / line - 1) * line;  // whatever a row's alignment is
  std::array<long, Rows> aligned;
  for (long i = 0; i < Rows; ++i) {
    const long into_line = reinterpret_cast<std::uintptr_t>(to + i * n) % 64 / sizeof(Real);
    aligned[i] = i * n + std::min(columns, (line - into_line) % line);
  }

  for (long j = 0; j < in_lines; j += line) {
    for (const long start : aligned) {
      if constexpr (BypassCache) __builtin_prefetch(from + start + j + n + lookahead, 0, 2);
      for (long at = start + j; at < start + j + line; at += hn::MaxLanes(tag)) {
        if constexpr (BypassCache) {
          hn::Stream(mean_of_five(tag, n, weight, from + at), tag, to + at);
        } else {
          hn::Store(mean_of_five(tag, n, weight, from + at), tag, to + at);
        }
      }
    }
  }

  const auto one_by_one = [&](long begin, long end) HWY_ATTR {
    for (long at = begin; at < end; ++at)
      hn::StoreU(mean_of_five(one, n, weight, from + at), one, to + at);
  };
  for (long i = 0; i < Rows; ++i) {
    one_by_one(i * n, aligned[i]);
    one_by_one(aligned[i] + in_lines, i * n + columns);
  }
}

// `from` and `to` are at the first point to compute, and rows are n apart.
template <typename Real>
void relax_rows(long rows, long columns, long n, Real weight, const Real* from, Real* to,
                bool bypass_cache) {
  long i = 0;
  if (bypass_cache) {
    for (; i + 2 <= rows; i += 2)
      relax_together<2, true>(columns, n, weight, from + i * n, to + i * n);
    hwy::FlushStream();
  }
  for (; i < rows; ++i) relax_together<1, false>(columns, n, weight, from + i * n, to + i * n);
}

inline auto find_relax_f32() {
  return relax_rows<float>;
}
inline auto find_relax_f64() {
  return relax_rows<double>;
}

}  // namespace paceline::suites::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
