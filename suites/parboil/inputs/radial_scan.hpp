// Where a radial MRI scan samples k-space: on spokes through the centre, which is thus dense.
#pragma once

#include <vector>

#include "../../common/gaussian.hpp"

namespace paceline::suites {

// x, y and z of each sample in turn, all within `radius` of the origin.
inline std::vector<double> radial_scan(long samples, long per_spoke, double radius, Random random) {
  std::vector<double> places;
  Point direction{};
  for (long sample = 0; sample < samples; ++sample) {
    if (sample % per_spoke == 0) direction = gaussian_point(random).unit();
    const double share =
        (static_cast<double>(sample % per_spoke) + 0.5) / static_cast<double>(per_spoke);
    const double distance = radius * (2 * share - 1);
    places.insert(places.end(),
                  {distance * direction.x, distance * direction.y, distance * direction.z});
  }
  return places;
}

}  // namespace paceline::suites
