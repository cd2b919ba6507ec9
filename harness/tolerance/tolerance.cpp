#include "tolerance/tolerance.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "tolerance/precisions.hpp"

namespace paceline::detail {
namespace {

// Matrix units cut their sums off, and do not round them. So where the terms have one sign, the
// error grows with their number and not with its root.
double matrix_unit_share(Precision inputs, double terms) {
  if (epsilon_of(inputs) < epsilon_of(Precision::tf32)) return 0;
  const double of_cuts = std::min(terms * epsilon_of(Precision::f32) / 8, 0x1p-6);
  if (epsilon_of(inputs) <= epsilon_of(Precision::bf16)) return of_cuts;
  // Hopper adds fp8 products with 14 digits, and cuBLAS moves the sum to f32 after 128 of them.
  return of_cuts + std::min(terms, 128.0) * 0x1p-15;
}

double sum_share(const Arrays& arrays, const Column& column) {
  const double terms = std::max(column.array().terms, 1.0);
  const Precision accumulator = accumulator_precision(arrays, column.type());
  // Four times this would be most of the value in a half type, where the largest error is half.
  const double share = epsilon_of(accumulator) * std::sqrt(terms);
  if (epsilon_of(accumulator) > epsilon_of(Precision::f32)) return share + epsilon_of(accumulator);
  const std::optional<Precision> inputs = input_precision(arrays);
  const bool may_be_product = inputs && terms > 1 && column.count() > 1;
  return 4 * share + (may_be_product ? matrix_unit_share(*inputs, terms) : 0);
}

}  // namespace

bool rounds_operands(const Arrays& arrays) {
  return arrays.named_precision && std::ranges::any_of(arrays, [&](const Array& array) {
           return array.role() != Role::scratch && is_floating(array.type()) &&
                  epsilon_of(array.type()) < epsilon_of(arrays.named_precision->inputs);
         });
}

ErrorShares error_shares(const Arrays& arrays, const Column& column) {
  const ElementType& type = column.type();
  if (!is_floating(type)) return {};
  // Both factors of a term may be cut off at their last place.
  const double of_operands =
      rounds_operands(arrays) ? 2 * epsilon_of(arrays.named_precision->inputs) : 0;
  const double computing = sum_share(arrays, column) + of_operands;
  if (!is_narrow_float(type)) return {std::max(computing, 4 * epsilon_of(type)), 0};
  // Three roundings, as where a value is stored and later scaled.
  if (type.bytes == 2) return {computing, 1.5 * epsilon_of(type)};
  // An 8-bit type is rounded to once, perhaps from bf16. So is the expected value in a struct.
  const double roundings = column.array().type().record ? 2 : 1;
  return {computing, roundings / 2 * epsilon_of(type) + 1.5 * epsilon_of(Precision::bf16)};
}

bool has_own_tolerance(const Column& column) {
  const Array& array = column.array();
  return array.own_tolerance() && is_floating(column.type()) == is_floating(array.type());
}

Tolerance default_tolerance(const Arrays& arrays, const Column& column) {
  const ErrorShares shares = error_shares(arrays, column);
  const double relative = shares.computing + shares.storing;
  // Denormals have fewer digits, and those of float may become zero.
  const double of_denormals = std::max(shares.storing * column.type().format.smallest_normal,
                                       double{std::numeric_limits<float>::min()});
  return {relative, relative * column.array().magnitude + (shares.storing > 0 ? of_denormals : 0)};
}

Tolerance tolerance_of(const Arrays& arrays, const Column& column) {
  if (!has_own_tolerance(column)) return default_tolerance(arrays, column);
  const Tolerance own = column.array().own_tolerance().value_or(Tolerance{});
  return {own.relative, own.absolute + own.relative * column.array().magnitude};
}

}  // namespace paceline::detail
