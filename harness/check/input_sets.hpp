// The sets of inputs that a case is checked on, with their names for messages.
#pragma once

#include "arrays/arrays.hpp"
#include "check/test_vector.hpp"

namespace paceline::detail {

using ArrayList = std::vector<Array*>;

// The group's arrays have that draw, and the others their declared values.
InputSet inputs_with(const Arrays& arrays, const ArrayList& group, const Draw& draw);

// Other values from each array's own distribution.
TestVector drawn_again(const Arrays& arrays, const ArrayList& group);

// One of the styles from Style::wide to Style::large.
TestVector harder_values(const Arrays& arrays, const ArrayList& group, Style style);

// How far a set of inputs is from the declared one.
enum class Distance {
  near,  // a few elements of each array differ, or the last bits of all
  far,   // other draws, where an array has them
};

// Inputs that no call has seen.
TestVector unseen(Arrays& arrays, long number, Distance distance);

// Names the calls of `range` that keep the group to its declared values.
std::string range_advice(const ArrayList& group);

}  // namespace paceline::detail
