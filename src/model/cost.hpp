// Turns a metric's values into costs, of which less is always better.
#pragma once

#include "model/result.hpp"

namespace paceline {

// A rate's cost is the time for one item. It is its own inverse.
inline double as_cost(double value, Better better) {
  return better == Better::higher ? 1 / value : value;
}

}  // namespace paceline
