// spmv in Highway. Threads take equal numbers of entries, since slices differ in length.
#include "../common/highway_targets.hpp"

#define HWY_TARGET_INCLUDE "tuned/spmv-inl.hpp"
#include <hwy/foreach_target.h>

#include <algorithm>
#include <paceline/share.hpp>
#include <paceline/variant.hpp>
#include <type_traits>

#include "../common/team.hpp"
#include "tuned/spmv-inl.hpp"

namespace paceline::suites {
namespace {

HWY_EXPORT(multiply_slices_f32);
HWY_EXPORT(multiply_slices_f64);

template <typename Real>
void spmv(long slices, long /*lanes*/, const long* starts, const int* rows, const int* columns,
          const Real* values, const Real* x, Real* y) {  // NOLINT(readability-non-const-parameter)
  const SlicedProduct<Real> job{starts, rows, columns, values, x, y};
  on_team([&](Member member) {
    const auto slice_at = [&](long entry) {
      return std::lower_bound(starts, starts + slices, entry) - starts;
    };
    const Share entries = share_of(starts[slices], member.index, member.team_size);
    // Slices of empty rows may follow the last entry.
    const long end = member.index + 1 == member.team_size ? slices : slice_at(entries.end);
    if constexpr (std::is_same_v<Real, float>) {
      HWY_DYNAMIC_DISPATCH(multiply_slices_f32)(job, slice_at(entries.begin), end);
    } else {
      HWY_DYNAMIC_DISPATCH(multiply_slices_f64)(job, slice_at(entries.begin), end);
    }
  });
}

PACELINE_REPLACE(Spmv, spmv<float>, spmv<double>);

}  // namespace
}  // namespace paceline::suites
