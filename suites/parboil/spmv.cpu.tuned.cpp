// spmv in Highway. Threads take equal numbers of entries, since slices differ in length.
#include "../common/highway_targets.hpp"

#define HWY_TARGET_INCLUDE "tuned/spmv-inl.hpp"
#include <hwy/foreach_target.h>

#include <algorithm>
#include <paceline/share.hpp>
#include <paceline/variant.hpp>

#include "../common/highway_dispatch.hpp"
#include "../common/team.hpp"
#include "tuned/spmv-inl.hpp"

namespace paceline::suites {
namespace {

PACELINE_EXPORT_BOTH(multiply_slices);

template <typename Real>
void spmv(const SlicedProduct<Real>& job) {
  on_team([&](Member member) {
    const auto slice_at = [&](long entry) {
      return std::lower_bound(job.starts, job.starts + job.slices, entry) - job.starts;
    };
    const Share entries = share_of(job.starts[job.slices], member.index, member.team_size);
    // Slices of empty rows may follow the last entry.
    const long end = member.index + 1 == member.team_size ? job.slices : slice_at(entries.end);
    PACELINE_DISPATCH(multiply_slices, Real)(job, slice_at(entries.begin), end);
  });
}

PACELINE_REPLACE(SlicedProduct, spmv<float>, spmv<double>);

}  // namespace
}  // namespace paceline::suites
