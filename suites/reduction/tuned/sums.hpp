// The three sums, as the table through which an instruction set is chosen at run time.
#pragma once

#include "../chain.hpp"

namespace paceline::suites {

template <typename Real>
struct ShortSums {
  ShortSum<Real> outer_carried;
  ShortSum<Real> constant;
  ShortSum<Real> loaded;
};

}  // namespace paceline::suites
