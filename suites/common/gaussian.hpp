// Normal deviates that do not depend on the standard library's choice of method.
#pragma once

#include <cmath>
#include <numbers>
#include <paceline/random.hpp>

namespace paceline::suites {

// By Box and Muller's transform.
inline double gaussian(Random& random) {
  const double radius = std::sqrt(-2 * std::log(1 - random.uniform(0, 1)));
  return radius * std::cos(random.uniform(0, 2 * std::numbers::pi));
}

struct Point {
  double x;
  double y;
  double z;

  // In the same direction, with a length of 1.
  Point unit() const {
    const double length = std::hypot(x, y, z);
    return {x / length, y / length, z / length};
  }
};

inline Point gaussian_point(Random& random) {
  return {gaussian(random), gaussian(random), gaussian(random)};
}

}  // namespace paceline::suites
