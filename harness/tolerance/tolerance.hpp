// How far an output may be from the reference, by the types and precisions of its case.
#pragma once

#include "arrays/arrays.hpp"

namespace paceline::detail {

// The parts of the default relative tolerance. Both are zero for integers.
struct ErrorShares {
  double computing = 0;  // it grows with the terms where those cancel
  double storing = 0;    // rounding to a half type, which follows the result alone
};

ErrorShares error_shares(const Arrays& arrays, const Column& column);

// Whether the case names a precision for its operands that is coarser than one of its arrays.
bool rounds_operands(const Arrays& arrays);

// A tolerance that a benchmark gives a struct with floating-point fields is for those alone.
bool has_own_tolerance(const Column& column);

Tolerance default_tolerance(const Arrays& arrays, const Column& column);
Tolerance tolerance_of(const Arrays& arrays, const Column& column);

}  // namespace paceline::detail
