// A sweep of jacobi-2d in Highway, with a band of rows for each thread.
#include "../common/highway_targets.hpp"

#define HWY_TARGET_INCLUDE "tuned/stencil_cpu-inl.hpp"
#include <hwy/foreach_target.h>

#include <paceline/share.hpp>
#include <paceline/variant.hpp>
#include <type_traits>

#include "../common/team.hpp"
#include "tuned/stencil_cpu-inl.hpp"

namespace paceline::suites {
namespace {

HWY_EXPORT(find_relax_f32);
HWY_EXPORT(find_relax_f64);

template <typename Real>
auto find_relax() {
  if constexpr (std::is_same_v<Real, float>) {
    return HWY_DYNAMIC_DISPATCH(find_relax_f32)();
  } else {
    return HWY_DYNAMIC_DISPATCH(find_relax_f64)();
  }
}

template <typename Real>
void sweep(long rows, long columns, long n, Real weight, const Real* from, Real* to) {
  static const auto relax = find_relax<Real>();
  static const long cache = cache_bytes();
  const bool bypass_cache = 2 * n * n * long{sizeof(Real)} > cache;
  on_team([=](Member member) {
    const auto [top, bottom] = share_of(rows, member.index, member.team_size);
    const long first = (top + 1) * n + 1;
    relax(bottom - top, columns, n, weight, from + first, to + first, bypass_cache);
  });
}

PACELINE_REPLACE(MeanOfFive, sweep<float>, sweep<double>);

}  // namespace
}  // namespace paceline::suites
