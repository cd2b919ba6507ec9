// One thread's chains in Highway. This file is compiled once for each instruction set.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace paceline::suites::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// More chains than the units' latency times their number, and fewer than there are registers.
constexpr long chains = HWY_ARCH_X86 ? 12 : 24;

// `count` is a multiple of the chains times their lanes.
template <typename Real>
void grow(long count, int steps, Real rate, const Real* start, Real* end) {
  const hn::ScalableTag<Real> tag;
  constexpr long lanes = hn::MaxLanes(tag);
  const auto factor = hn::Set(tag, rate);
  for (long i = 0; i < count; i += chains * lanes) {
    hn::Vec<decltype(tag)> values[chains];  // NOLINT(modernize-avoid-c-arrays)
    HWY_UNROLL(24)
    for (long v = 0; v < chains; ++v) values[v] = hn::LoadU(tag, start + i + v * lanes);
    HWY_UNROLL(4)
    for (int step = 0; step < steps; ++step) {
      HWY_UNROLL(24)
      for (auto& value : values) value = hn::MulAdd(value, factor, value);
    }
    HWY_UNROLL(24)
    for (long v = 0; v < chains; ++v) hn::StoreU(values[v], tag, end + i + v * lanes);
  }
}

inline void grow_f32(long count, int steps, float rate, const float* start, float* end) {
  grow(count, steps, rate, start, end);
}

inline void grow_f64(long count, int steps, double rate, const double* start, double* end) {
  grow(count, steps, rate, start, end);
}

}  // namespace paceline::suites::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
