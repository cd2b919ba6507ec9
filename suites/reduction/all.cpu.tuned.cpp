// The short sums in Highway, in the same chains as the portable ones.
#include "../common/highway_targets.hpp"

#define HWY_TARGET_INCLUDE "tuned/sums-inl.hpp"
#include <hwy/foreach_target.h>

#include <paceline/share.hpp>
#include <paceline/variant.hpp>
#include <tuple>

#include "../common/team.hpp"
#include "tuned/sums-inl.hpp"

namespace paceline::suites {
namespace {

HWY_EXPORT(find_sums);

template <typename Real>
const ShortSums<Real>& sums() {
  static const auto found = [] {
    std::tuple<ShortSums<uint32_t>, ShortSums<float>> both;
    std::apply(HWY_DYNAMIC_DISPATCH(find_sums), both);
    return both;
  }();
  return std::get<ShortSums<Real>>(found);
}

template <typename Real, ShortSum<Real> ShortSums<Real>::* Form>
void follow_chains(long chains, long n, long pitch, const Real* buffers, const Real* starts,
                   Real* results) {
  const ShortSum<Real> sum = sums<Real>().*Form;
  on_team([=](Member member) {
    const Share share = share_of(chains, member.index, member.team_size);
    for (long chain = share.begin; chain < share.end; ++chain) {
      follow_chain(sum, chain, n, pitch, buffers, starts, results);
    }
  });
}

PACELINE_REPLACE(OuterCarried, follow_chains<uint32_t, &ShortSums<uint32_t>::outer_carried>,
                 follow_chains<float, &ShortSums<float>::outer_carried>);
PACELINE_REPLACE(Constant, follow_chains<uint32_t, &ShortSums<uint32_t>::constant>,
                 follow_chains<float, &ShortSums<float>::constant>);
PACELINE_REPLACE(Loaded, follow_chains<uint32_t, &ShortSums<uint32_t>::loaded>,
                 follow_chains<float, &ShortSums<float>::loaded>);

}  // namespace
}  // namespace paceline::suites
