// Checks for what the tolerance of a long sum in f32 hides: terms that are dropped, and inputs that
// are rounded to fewer bits. They use inputs on which a right kernel has next to no rounding error.
#pragma once

#include "check/input_sets.hpp"
#include "check/verifier.hpp"

namespace paceline::detail {

using ColumnList = std::vector<const Column*>;

// The columns whose tolerance is wide enough to hide such a fault.
ColumnList long_sums_of(const Arrays& arrays);

// `free` are the arrays that may have any values. Returns the names of the sets that were checked,
// or throws WrongAnswer.
Strings check_long_sums(Verifier& verifier, const ArrayList& free);

}  // namespace paceline::detail
