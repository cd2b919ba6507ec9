// Widens a tolerance where terms cancel, since rounding errors then follow the size of the terms
// and not that of the result. The reference knows that size: it is how far the result moves when
// the inputs move in their last places.
#pragma once

#include <vector>

#include "check/reference.hpp"

namespace paceline::detail {

// Runs the reference on inputs that are changed in a new way, and records in `test` how far its
// results move. False if no more can be learned.
bool perturb_once_more(Arrays& arrays, Reference& reference, TestVector& test);

// How far each element has moved. Empty before the first perturbation.
std::vector<double> changes_of(const Column& column, const TestVector& test);

// What each element's tolerance grows by. Likewise.
std::vector<double> widening_of(const Arrays& arrays, const Column& column, const TestVector& test);

}  // namespace paceline::detail
