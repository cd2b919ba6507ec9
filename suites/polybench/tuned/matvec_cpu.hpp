// MatVec::both in Highway. Each thread takes a band of rows, and their sums are added at the end.
#pragma once

#include "../../common/highway_targets.hpp"

#define HWY_TARGET_INCLUDE "tuned/matvec_cpu-inl.hpp"
#include <hwy/foreach_target.h>

#include <algorithm>
#include <paceline/share.hpp>
#include <paceline/variant.hpp>
#include <vector>

#include "../../common/highway_dispatch.hpp"
#include "../../common/team.hpp"
#include "matvec_cpu-inl.hpp"

namespace paceline::suites {

PACELINE_EXPORT_BOTH(multiply_both);

template <typename Real>
void multiply_band(const BothProducts<Real>& band) {
  std::fill_n(band.aty, band.columns, 0);
  PACELINE_DISPATCH(multiply_both, Real)(band);
}

template <typename Real>
void cpu_both_products(long rows, long columns, const Real* a, const Real* x, const Real* y,
                       Real beta, Real* ax, Real* aty) {
  const long bands = threads();
  const long pitch = columns + 128 / long{sizeof(Real)};  // so that no cache line has two writers
  static std::vector<Real> dots;
  static std::vector<Real> sums;
  dots.resize(rows);
  sums.resize(bands * pitch);
  on_team([&](Member member) {
    for (long band = member.index; band < bands; band += member.team_size) {
      const auto [top, bottom] = share_of(rows, band, bands);
      multiply_band<Real>({bottom - top, columns, a + top * columns, x, y ? y + top : nullptr,
                           dots.data() + top, sums.data() + band * pitch});
      for (long i = top; i < bottom; ++i) ax[i] = dots[i] + (beta == 0 ? 0 : beta * ax[i]);
    }
  });
  on_team([&](Member member) {
    const auto [left, right] = share_of(columns, member.index, member.team_size);
    for (long j = left; j < right; ++j) aty[j] = beta == 0 ? 0 : beta * aty[j];
    for (long band = 0; band < bands; ++band) {
      for (long j = left; j < right; ++j) aty[j] += sums[band * pitch + j];
    }
  });
}

}  // namespace paceline::suites
