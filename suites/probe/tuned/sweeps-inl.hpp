// One thread's sweeps in Highway. This file is compiled once for each instruction set.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "sweeps.hpp"

HWY_BEFORE_NAMESPACE();
namespace paceline::suites::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using WordTag = hn::ScalableTag<Word>;
constexpr long word_lanes = hn::MaxLanes(WordTag{});
constexpr long step_vectors = 8;

template <Pattern P>
HWY_INLINE hn::Vec<WordTag> new_value(const Word* x, const Word* y, const Word* out) {
  const WordTag tag;
  if constexpr (P == Pattern::read || P == Pattern::copy) return hn::Load(tag, x);
  if constexpr (P == Pattern::add) return hn::Add(hn::Load(tag, x), hn::Load(tag, y));
  if constexpr (P == Pattern::update) return hn::Add(hn::Load(tag, out), hn::Set(tag, 1));
  if constexpr (P == Pattern::accumulate) return hn::Add(hn::Load(tag, out), hn::Load(tag, x));
}

// The arrays are cut into `Streams` parts, which advance together: one core draws more from memory
// that way. Returns the sum of what `Pattern::read` has read.
template <Pattern P, long Streams, bool BypassCache>
Word sweep(const Sweeps& job) {
  constexpr long run = step_vectors / Streams;
  const WordTag tag;
  const long part = job.n / Streams;
  const Word* const x = job.x;
  const Word* const y = job.y;
  Word* const out = job.out;
  hn::Vec<WordTag> sums[step_vectors];  // NOLINT(modernize-avoid-c-arrays)
  for (auto& sum : sums) sum = hn::Zero(tag);
  for (long pass = job.passes; pass > 0; --pass) {
    for (long i = 0; i < part; i += run * word_lanes) {
      const auto place = [=](long v) { return v / run * part + i + v % run * word_lanes; };
      hn::Vec<WordTag> values[step_vectors];  // NOLINT(modernize-avoid-c-arrays)
      HWY_UNROLL(8)
      for (long v = 0; v < step_vectors; ++v)
        values[v] = new_value<P>(x + place(v), y + place(v), out + place(v));
      HWY_UNROLL(8)
      for (long v = 0; v < step_vectors; ++v) {
        if constexpr (P == Pattern::read) {
          sums[v] = hn::Add(sums[v], values[v]);
        } else if constexpr (BypassCache) {
          hn::Stream(values[v], tag, out + place(v));
        } else {
          hn::Store(values[v], tag, out + place(v));
        }
      }
    }
    asm volatile("" : : : "memory");  // so that no pass is merged with the next
  }
  if constexpr (BypassCache) hwy::FlushStream();
  for (long v = 1; v < step_vectors; ++v) sums[0] = hn::Add(sums[0], sums[v]);
  return hn::GetLane(hn::SumOfLanes(tag, sums[0]));
}

template <Pattern P, long MemoryStreams, bool OnlyWrites>
Word sweep_level(const Sweeps& job) {
  if (job.level == in_memory) return sweep<P, MemoryStreams, OnlyWrites>(job);
  return sweep<P, 1, false>(job);
}

inline Word sweep_share(const Sweeps& job) {
  switch (job.pattern) {
    case Pattern::read:
      return sweep_level<Pattern::read, 8, false>(job);
    case Pattern::copy:
      return sweep_level<Pattern::copy, 2, true>(job);
    case Pattern::add:
      return sweep_level<Pattern::add, 2, true>(job);
    case Pattern::update:
      return sweep_level<Pattern::update, 8, false>(job);
    default:
      return sweep_level<Pattern::accumulate, 4, false>(job);
  }
}

}  // namespace paceline::suites::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
