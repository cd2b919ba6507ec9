// The chains in Highway.
#include "../common/highway_targets.hpp"

#define HWY_TARGET_INCLUDE "tuned/growth-inl.hpp"
#include <hwy/foreach_target.h>

#include <paceline/share.hpp>
#include <paceline/variant.hpp>

#include "../common/highway_dispatch.hpp"
#include "../common/team.hpp"
#include "tuned/growth-inl.hpp"

namespace paceline::suites {
namespace {

PACELINE_EXPORT_BOTH(grow);

template <typename Real>
void grow_on_team(long n, int steps, Real rate, const Real* start, Real* end) {
  on_team([=](Member member) {
    const auto [first, last] = share_of(n, member.index, member.team_size, 24L * 16);
    PACELINE_DISPATCH(grow, Real)(last - first, steps, rate, start + first, end + first);
  });
}

PACELINE_REPLACE(Grow, grow_on_team<float>, grow_on_team<double>);

}  // namespace
}  // namespace paceline::suites
