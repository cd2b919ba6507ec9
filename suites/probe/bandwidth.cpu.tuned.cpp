// The sweeps in Highway. Each thread makes all its passes over its own share.
#include "../common/highway_targets.hpp"

#define HWY_TARGET_INCLUDE "tuned/sweeps-inl.hpp"
#include <hwy/foreach_target.h>

#include <paceline/share.hpp>
#include <paceline/variant.hpp>

#include "../common/team.hpp"
#include "tuned/sweeps-inl.hpp"

namespace paceline::suites {
namespace {

HWY_EXPORT(sweep_share);

void sweeps(const Sweeps& job) {
  const bool sums = job.pattern == Pattern::read;
  const double total = sum_on_team([&](Member member) {
    const auto [begin, end] = share_of(job.n, member.index, member.team_size, sweep_step);
    Sweeps own = job;
    own.n = end - begin;
    own.x += job.pattern == Pattern::update ? 0 : begin;
    own.y += job.pattern == Pattern::add ? begin : 0;
    own.out += sums ? 0 : begin;
    return HWY_DYNAMIC_DISPATCH(sweep_share)(own);
  });
  if (sums) *job.out += static_cast<Word>(static_cast<std::uint64_t>(total));
}

PACELINE_REPLACE(Sweeps, sweeps);

}  // namespace
}  // namespace paceline::suites
