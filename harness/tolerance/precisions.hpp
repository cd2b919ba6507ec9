// The precisions that a case computes in: those that it names, or else those of its arrays.
#pragma once

#include <string>
#include <vector>

#include "arrays/arrays.hpp"
#include "paceline/precision.hpp"

namespace paceline::detail {

const char* name_of(Precision precision);
double epsilon_of(Precision precision);

// That of the operands. Short arrays, such as the scales of a product, do not count. Empty if the
// case names none and has no floating-point arrays.
std::optional<Precision> input_precision(const Arrays& arrays);

Precision accumulator_precision(const Arrays& arrays, const ElementType& output);

// The types of arithmetic that a kernel which passes the check may use, slowest first.
std::vector<std::string> arithmetic_types(const Arrays& arrays);

}  // namespace paceline::detail
