// A sweep of jacobi-2d in Highway, with a band of rows for each thread.
#include "../common/highway_targets.hpp"

#define HWY_TARGET_INCLUDE "tuned/stencil_cpu-inl.hpp"
#include <hwy/foreach_target.h>

#include <paceline/share.hpp>
#include <paceline/variant.hpp>

#include "../common/highway_dispatch.hpp"
#include "../common/team.hpp"
#include "tuned/stencil_cpu-inl.hpp"

namespace paceline::suites {
namespace {

PACELINE_EXPORT_BOTH(find_relax);

template <typename Real>
void sweep(long rows, long columns, long n, Real weight, const Real* from, Real* to) {
  static const auto relax = PACELINE_DISPATCH(find_relax, Real)();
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
