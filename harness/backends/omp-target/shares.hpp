// How a launch's points are shared among workers, each of which is a warp.
#pragma once

#include <algorithm>

#include "paceline/backend_support.hpp"

namespace paceline::backend {

inline constexpr long warp_lanes = 32;

// Each worker gets `each` points in a row, a whole number of warps.
struct Shares {
  long count;
  long workers;
  long each;
};

inline Shares shares_of(long count, long most_workers) {
  const long warps = std::max(1L, detail::groups_over(count, warp_lanes));
  const long warps_each = detail::groups_over(warps, most_workers);
  return {count, detail::groups_over(warps, warps_each), warps_each * warp_lanes};
}

}  // namespace paceline::backend
