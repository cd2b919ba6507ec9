// Checks for what the tolerance of a long f32 sum hides: terms that are dropped, and inputs that
// are rounded to fewer bits. They use inputs on which a right kernel has next to no rounding error.
#pragma once

#include "check/input_sets.hpp"
#include "check/verifier.hpp"

namespace paceline::detail {

// Whether the array's tolerance is wide enough to hide such a fault.
bool is_long_sum(const Array& array);

// `free` are the arrays that may have any values. Returns the names of the sets that were checked,
// or throws WrongAnswer.
Strings check_long_sums(Verifier& verifier, const ArrayList& free);

}  // namespace paceline::detail
