#include "tolerance/widening.hpp"

#include <algorithm>
#include <cmath>

#include "tolerance/tolerance.hpp"

namespace paceline::detail {
namespace {

// A perturbation is two runs of the reference, in opposite directions. On harder inputs, rounding
// may decide a near tie that no small change of the inputs does, so integer outputs get four larger
// ones.
long most_perturbations(Arrays& arrays, const TestVector& test) {
  const bool is_harder = std::ranges::any_of(
      test.inputs, [](const Draw& draw) { return draw.style != Style::declared; });
  const bool has_integers = std::ranges::any_of(
      arrays.columns(), [](const Column& column) { return !is_floating(column.type()); });
  return fine_perturbations + (is_harder && has_integers ? 4 : 0);
}

double* doubles_of(const Column& column, const ArrayBuffers& buffers) {
  return static_cast<double*>(buffers.at(column.index()).data());
}

void record_changes(const Column& column, const ArrayBuffers& perturbed, TestVector& test) {
  HostMemory& block = test.changes[column.index()];
  if (block.data() == nullptr) block = HostMemory(column.count() * sizeof(double));
  double* changes = doubles_of(column, test.changes);
  const Elements before = test.expected_of(column);
  const Elements after = wide_elements(column, perturbed);
  const auto at = [is_wide = is_floating(column.type())](const Elements& values, long i) {
    return is_wide ? static_cast<const double*>(values.data)[i] : values.at(i);
  };
  parallel_ranges(column.count(), light_grain, [&](long begin, long end) {
    for (long i = begin; i < end; ++i) {
      const double change = std::abs(at(after, i) - at(before, i));
      if (std::isfinite(change)) changes[i] = std::max(changes[i], change);
    }
  });
}

// Inputs of a half type are exact, so only the accumulator's errors grow with the terms. But a
// 16-bit kernel may round a part of its result before it adds another that cancels it. Such a part
// is taken to be no larger than twice the rms of results that have both signs.
double largest_rounded_part(const Column& column, const TestVector& test) {
  const Magnitudes& results = test.magnitudes[column.index()];
  const bool is_declared =
      std::ranges::all_of(test.inputs, [](const Draw& draw) { return draw == Draw(); });
  const bool may_cancel = !is_declared || (results.has_positive && results.has_negative);
  return column.type().bytes == 2 && may_cancel ? 2 * results.rms : 0;
}

}  // namespace

bool perturb_once_more(Arrays& arrays, Reference& reference, TestVector& test) {
  const auto has_floats = [](const Array& array) {
    return array.has_initial_values() && is_floating(array.type());
  };
  if (test.perturbations == most_perturbations(arrays, test) ||
      std::ranges::none_of(arrays, has_floats)) {
    return false;
  }
  test.changes.resize(arrays.columns().size());
  for (const int direction : {1, -1}) {
    InputSet inputs = test.inputs;
    for (Draw& draw : inputs) draw.perturbation = direction * (test.perturbations + 1L);
    const std::optional<ArrayBuffers> perturbed = reference.values_for(inputs);
    if (!perturbed || !reference.is_repeatable()) return false;
    for (const Column& column : arrays.columns()) {
      if (test.perturbations >= fine_perturbations && is_floating(column.type())) continue;
      record_changes(column, *perturbed, test);
    }
  }
  ++test.perturbations;
  return true;
}

// One element's few changes may be small by chance, so it gets at least half of the upper quartile.
// Not of the mean: an element that has jumped at a threshold would spoil that.
std::vector<double> changes_of(const Column& column, const TestVector& test) {
  if (test.perturbations == 0) return {};
  const double* recorded = doubles_of(column, test.changes);
  std::vector<double> changes(recorded, recorded + column.count());
  if (!is_floating(column.type())) return changes;
  std::vector<double> sample;
  const long stride = column.count() / 100'000 | 1;
  for (long i = 0; i < column.count(); i += stride) sample.push_back(changes[i]);
  const auto quartile = sample.begin() + (std::ssize(sample) - 1) * 3 / 4;
  std::ranges::nth_element(sample, quartile);
  for (double& change : changes) change = std::max(change, *quartile / 2);
  return changes;
}

std::vector<double> widening_of(const Arrays& arrays, const Column& column,
                                const TestVector& test) {
  std::vector<double> widening = changes_of(column, test);
  if (!is_floating(column.type())) return widening;
  const double own = has_own_tolerance(column) ? tolerance_of(arrays, column).relative : 0;
  const double share = std::max(own, error_shares(arrays, column).computing);
  const double largest_part = largest_rounded_part(column, test);
  const double perturbation = arrays.perturbation();
  const double epsilon = epsilon_of(column.type());
  for (double& each : widening) {
    const double terms = each / perturbation;
    each = share * terms + epsilon * std::min(terms, largest_part);
  }
  return widening;
}

}  // namespace paceline::detail
