// The stream benchmarks in Highway, on one thread or on all.
#include "../common/highway_targets.hpp"

#define HWY_TARGET_INCLUDE "tuned/loops-inl.hpp"
#include <hwy/foreach_target.h>

#include <paceline/variant.hpp>
#include <tuple>

#include "shares.hpp"
#include "tuned/loops-inl.hpp"

namespace paceline::suites {
namespace {

HWY_EXPORT(find_loops);

template <typename Real>
const StreamLoops<Real>& loops() {
  static const auto found = [] {
    std::tuple<StreamLoops<float>, StreamLoops<double>> both;
    std::apply(HWY_DYNAMIC_DISPATCH(find_loops), both);
    return both;
  }();
  return std::get<StreamLoops<Real>>(found);
}

// An ordinary store first reads its cache line, which is wasted unless the line stays there.
template <long Arrays, typename Real>
void map(typename StreamLoops<Real>::Map loop, long n, Real s, const Real* x, const Real* y,
         Real* out) {
  static const long cache = cache_bytes();
  const bool bypass_cache = Arrays * n * long{sizeof(Real)} > cache;
  for_shares<Real>(n, [=](long begin, long count) {
    loop(count, s, x + begin, y + begin, out + begin, bypass_cache);
  });
}

template <typename Real>
Real total(typename StreamLoops<Real>::Total loop, long n, const Real* x, const Real* y) {
  return sum_of_shares<Real>(
      n, [=](long begin, long count) { return loop(count, x + begin, y + begin); });
}

template <typename Real>
void copy(long n, const Real* x, Real* y) {
  map<2>(loops<Real>().copy, n, Real{}, x, x, y);
}

template <typename Real>
void scale(long n, Real s, const Real* x, Real* y) {
  map<2>(loops<Real>().scale, n, s, x, x, y);
}

template <typename Real>
void add(long n, const Real* x, const Real* y, Real* z) {
  map<3>(loops<Real>().add, n, Real{}, x, y, z);
}

template <typename Real>
void triad(long n, Real s, const Real* x, const Real* y, Real* z) {
  map<3>(loops<Real>().triad, n, s, x, y, z);
}

template <typename Real>
void dot(long n, Real* result, const Real* x, const Real* y) {
  *result = total(loops<Real>().dot, n, x, y);
}

template <typename Real>
void sum(long n, Real* result, const Real* x) {
  *result = total(loops<Real>().sum, n, x, x);
}

PACELINE_REPLACE(Copy, copy<float>, copy<double>);
PACELINE_REPLACE(Scale, scale<float>, scale<double>);
PACELINE_REPLACE(Add, add<float>, add<double>);
PACELINE_REPLACE(Triad, triad<float>, triad<double>);
PACELINE_REPLACE(Dot, dot<float>, dot<double>);
PACELINE_REPLACE(Sum, sum<float>, sum<double>);

}  // namespace
}  // namespace paceline::suites
