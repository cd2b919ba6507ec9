// Launches over the lower triangle of a square matrix.
#pragma once

#include <paceline/paceline.hpp>

namespace paceline::suites {

// Calls `launch_band(top, rows, columns)` for a few rectangles that cover the triangle, and
// little more.
template <typename LaunchBand>
void for_lower_bands(long n, LaunchBand launch_band) {
  const long height = max(n / 8 + 1, 32L);
  for (long top = 0; top < n; top += height) {
    const long bottom = min(top + height, n);
    launch_band(top, bottom - top, bottom);
  }
}

}  // namespace paceline::suites
