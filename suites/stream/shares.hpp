// Divides an array among a CPU variant's threads in the way that they first touched it.
#pragma once

#include <paceline/share.hpp>

#include "../common/team.hpp"

namespace paceline::suites {

// Waking the team takes longer than one thread needs for an array of this size.
inline constexpr long most_unshared_bytes = 16 << 10;

template <typename Real>
Share lines_of(long n, Member member) {
  return share_of(n, member.index, member.team_size, 64 / sizeof(Real));
}

// Calls `work(begin, count)` for each share. Shares begin on a cache line.
template <typename Real, typename Work>
void for_shares(long n, Work work) {
  if (n * long{sizeof(Real)} <= most_unshared_bytes) {
    report_threads(1);
    work(0, n);
    return;
  }
  on_team([=](Member member) {
    const Share share = lines_of<Real>(n, member);
    work(share.begin, share.end - share.begin);
  });
}

template <typename Real, typename Work>
Real sum_of_shares(long n, Work work) {
  if (n * long{sizeof(Real)} <= most_unshared_bytes) {
    report_threads(1);
    return static_cast<Real>(work(0, n));
  }
  return static_cast<Real>(sum_on_team([=](Member member) {
    const Share share = lines_of<Real>(n, member);
    return work(share.begin, share.end - share.begin);
  }));
}

}  // namespace paceline::suites
