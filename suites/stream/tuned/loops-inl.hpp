// The stream loops in Highway. This file is compiled once for each instruction set.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "loops.hpp"

HWY_BEFORE_NAMESPACE();
namespace paceline::suites::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

enum class Formula { copy, scale, add, triad, dot, sum };

// One vector of results. A dot product or a sum adds its terms to `s`.
template <Formula F, typename Tag, typename Real>
HWY_INLINE hn::Vec<Tag> evaluate(Tag tag, hn::Vec<Tag> s, const Real* x, const Real* y) {
  const auto first = hn::LoadU(tag, x);
  if constexpr (F == Formula::copy) return first;
  if constexpr (F == Formula::scale) return hn::Mul(s, first);
  if constexpr (F == Formula::add) return hn::Add(first, hn::LoadU(tag, y));
  if constexpr (F == Formula::triad) return hn::MulAdd(s, hn::LoadU(tag, y), first);
  if constexpr (F == Formula::dot) return hn::MulAdd(first, hn::LoadU(tag, y), s);
  if constexpr (F == Formula::sum) return hn::Add(s, first);
}

constexpr long map_vectors = 4;

// Returns how many elements it did: all that fill whole steps.
template <Formula F, bool BypassCache, typename Real>
HWY_INLINE long map_steps(long n, Real s, const Real* x, const Real* y, Real* out) {
  // On Zen 4, 32-byte vectors stream to memory a tenth faster than 64-byte ones.
  const hn::CappedTag<Real, (BypassCache ? 32 : 64) / sizeof(Real)> tag;
  constexpr long lanes = hn::MaxLanes(tag);
  const auto factor = hn::Set(tag, s);
  const long end = n - n % (map_vectors * lanes);
  for (long i = 0; i < end; i += map_vectors * lanes) {
    hn::Vec<decltype(tag)> results[map_vectors];  // NOLINT(modernize-avoid-c-arrays)
    for (long v = 0; v < map_vectors; ++v) {
      results[v] = evaluate<F>(tag, factor, x + i + v * lanes, y + i + v * lanes);
    }
    for (long v = 0; v < map_vectors; ++v) {
      if constexpr (BypassCache) {
        hn::Stream(results[v], tag, out + i + v * lanes);
      } else {
        hn::Store(results[v], tag, out + i + v * lanes);
      }
    }
  }
  if constexpr (BypassCache) hwy::FlushStream();
  return end;
}

template <Formula F, typename Real>
void map(long n, Real s, const Real* x, const Real* y, Real* out, bool bypass_cache) {
  long i =
      bypass_cache ? map_steps<F, true>(n, s, x, y, out) : map_steps<F, false>(n, s, x, y, out);
  const hn::CappedTag<Real, 1> one;
  for (; i < n; ++i) hn::StoreU(evaluate<F>(one, hn::Set(one, s), x + i, y + i), one, out + i);
}

// Two adders with a latency of four cycles need eight independent sums.
constexpr long sum_vectors = 8;

template <Formula F, typename Real>
HWY_INLINE Real block_total(long n, const Real* x, const Real* y) {
  const hn::ScalableTag<Real> tag;
  constexpr long lanes = hn::MaxLanes(tag);
  hn::Vec<decltype(tag)> sums[sum_vectors];  // NOLINT(modernize-avoid-c-arrays)
  for (auto& sum : sums) sum = hn::Zero(tag);
  long i = 0;
  for (; i + sum_vectors * lanes <= n; i += sum_vectors * lanes) {
    for (long v = 0; v < sum_vectors; ++v) {
      sums[v] = evaluate<F>(tag, sums[v], x + i + v * lanes, y + i + v * lanes);
    }
  }
  auto all = hn::Add(hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3])),
                     hn::Add(hn::Add(sums[4], sums[5]), hn::Add(sums[6], sums[7])));
  for (; i + lanes <= n; i += lanes) all = evaluate<F>(tag, all, x + i, y + i);

  const hn::CappedTag<Real, 1> one;
  auto sum = hn::Set(one, hn::GetLane(hn::SumOfLanes(tag, all)));
  for (; i < n; ++i) sum = evaluate<F>(one, sum, x + i, y + i);
  return hn::GetLane(sum);
}

// Blocks are added in double, so that a long float sum does not stall.
template <Formula F, typename Real>
double total(long n, const Real* x, const Real* y) {
  constexpr long block = 16 << 10;
  double sum = 0;
  for (long i = 0; i < n; i += block) sum += block_total<F>(HWY_MIN(block, n - i), x + i, y + i);
  return sum;
}

template <typename Real>
void fill(StreamLoops<Real>& loops) {
  loops = {map<Formula::copy, Real>,  map<Formula::scale, Real>, map<Formula::add, Real>,
           map<Formula::triad, Real>, total<Formula::dot, Real>, total<Formula::sum, Real>};
}

inline void find_loops(StreamLoops<float>& f32, StreamLoops<double>& f64) {
  fill(f32);
  fill(f64);
}

}  // namespace paceline::suites::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
