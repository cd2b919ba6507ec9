#include "check/output_check.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/case_errors.hpp"
#include "paceline/benchmark.hpp"

namespace paceline::detail {
namespace {

// A perturbation is two runs of the reference, in opposite directions. On harder inputs, rounding
// may decide a near tie that no small change of the inputs does, so integer outputs get four larger
// ones.
long most_perturbations(Arrays& arrays, const TestVector& test) {
  const bool is_harder = std::ranges::any_of(
      test.inputs, [](const Draw& draw) { return draw.style != Style::declared; });
  const bool has_integers = std::ranges::any_of(
      arrays.checked(), [](const Array* array) { return !is_floating(array->type()); });
  return fine_perturbations + (is_harder && has_integers ? 4 : 0);
}

double* doubles_of(const Array& array, const ArrayBuffers& buffers) {
  return static_cast<double*>(buffers.at(array.index()).data());
}

void record_changes(const Array& array, const ArrayBuffers& perturbed, TestVector& test) {
  HostMemory& block = test.changes[array.index()];
  if (block.data() == nullptr) block = HostMemory(array.count * sizeof(double));
  double* changes = doubles_of(array, test.changes);
  const Elements before = test.expected_of(array);
  const Elements after = wide_elements(array, perturbed);
  const auto at = [is_wide = is_floating(array.type())](const Elements& values, long i) {
    return is_wide ? static_cast<const double*>(values.data)[i] : values.at(i);
  };
  parallel_ranges(array.count, light_grain, [&](long begin, long end) {
    for (long i = begin; i < end; ++i) {
      const double change = std::abs(at(after, i) - at(before, i));
      if (std::isfinite(change)) changes[i] = std::max(changes[i], change);
    }
  });
}

bool perturb_once_more(Arrays& arrays, Reference& reference, TestVector& test) {
  const auto has_floats = [](const Array& array) {
    return array.has_initial_values() && is_floating(array.type());
  };
  if (test.perturbations == most_perturbations(arrays, test) ||
      std::ranges::none_of(arrays, has_floats)) {
    return false;
  }
  test.changes.resize(arrays.size());
  for (const int direction : {1, -1}) {
    InputSet inputs = test.inputs;
    for (Draw& draw : inputs) draw.perturbation = direction * (test.perturbations + 1L);
    const std::optional<ArrayBuffers> perturbed = reference.values_for(inputs);
    if (!perturbed || !reference.is_repeatable()) return false;
    for (const Array* array : arrays.checked()) {
      if (test.perturbations >= fine_perturbations && is_floating(array->type())) continue;
      record_changes(*array, *perturbed, test);
    }
  }
  ++test.perturbations;
  return true;
}

// One element's few changes may be small by chance, so it gets at least half of the upper quartile.
// Not of the mean: an element that has jumped at a threshold would spoil that.
std::vector<double> widening_of(const Array& array, const TestVector& test, double factor) {
  if (test.perturbations == 0) return {};
  const double* changes = doubles_of(array, test.changes);
  std::vector<double> widening(changes, changes + array.count);
  if (!is_floating(array.type())) return widening;
  std::vector<double> sample;
  const long stride = array.count / 100'000 | 1;
  for (long i = 0; i < array.count; i += stride) sample.push_back(changes[i]);
  const auto quartile = sample.begin() + (std::ssize(sample) - 1) * 3 / 4;
  std::ranges::nth_element(sample, quartile);
  const double least = *quartile / 2;
  for (long i = 0; i < array.count; ++i) widening[i] = factor * std::max(changes[i], least);
  return widening;
}

// The array's tolerance was chosen for the declared values. Its absolute part grows with the
// results, and small results are judged by the size of the others.
Tolerance tolerance_on_other_inputs(const Array& array, const TestVector& declared,
                                    const TestVector& test) {
  const Tolerance own = array.tolerance();
  if (!is_floating(array.type())) return own;
  const double usual = declared.magnitudes[array.index()].rms;
  const double from_absolute = own.absolute > 0 ? std::min(own.absolute / usual, 0.01) : 0;
  const double relative =
      std::max(2 * array.default_tolerance().relative, own.relative + from_absolute);
  const double smallest = array.type().format.smallest_normal;
  return {relative, own.absolute + relative * test.magnitudes[array.index()].rms / 2 +
                        4 * epsilon_of(array.type()) * usual + smallest};
}

bool zeros_pass(const Array& array, const TestVector& test, Tolerance tolerance) {
  const HostMemory zeros(array.bytes());
  const Elements expected = test.expected_of(array);
  // Nearly always, a few elements settle it.
  const Elements first{array.type(), zeros.data(), std::min(array.count, 1024L)};
  return !find_mismatch(first, expected, tolerance) &&
         !find_mismatch(array.elements(zeros.data()), expected, tolerance);
}

// A tolerance that the benchmark has stated is never widened on the declared inputs.
bool has_stated_tolerance(const Array& array) {
  return array.has_own_tolerance() || array.magnitude > 0 || !is_floating(array.type());
}

double widening_factor(const Arrays& arrays, const Array& array) {
  return std::max(array.tolerance().relative, array.default_tolerance().relative) /
         arrays.perturbation();
}

std::optional<Mismatch> find_mismatch_widened(Arrays& arrays, Reference& reference,
                                              TestVector& test, const Array& array,
                                              const Elements& values) {
  const bool is_declared = &test == &reference.declared();
  const Elements expected = test.expected_of(array);
  const Tolerance plain = is_declared
                              ? array.tolerance()
                              : tolerance_on_other_inputs(array, reference.declared(), test);
  const std::optional<Mismatch> strict = find_mismatch(values, expected, plain);
  if (!strict || (is_declared && has_stated_tolerance(array))) return strict;
  std::optional<Mismatch> mismatch = strict;
  const Stopwatch stopwatch;
  do {
    const std::vector<double> widening = widening_of(array, test, widening_factor(arrays, array));
    if (!widening.empty()) {
      const Tolerance widened{plain.relative, plain.absolute, widening.data()};
      if (is_declared && zeros_pass(array, test, widened)) return strict;
      mismatch = find_mismatch(values, expected, widened);
    }
    const bool is_hopeless =
        mismatch && (!std::isfinite(values.at(mismatch->first)) ||
                     (test.perturbations >= 2 && mismatch->count > 64 + array.count / 1000));
    // In a large array, the first perturbation already gives the size of the terms.
    const bool is_costly =
        test.perturbations >= (array.count > 1'000'000 ? 1 : 2) && stopwatch.seconds() > 2;
    if (!mismatch || is_hopeless || is_costly) break;
  } while (perturb_once_more(arrays, reference, test));
  return mismatch;
}

// Whether the array's values are no more than rounding errors beside those of another output.
bool is_residual(Arrays& arrays, const Array& array, const TestVector& test) {
  return is_floating(array.type()) &&
         std::ranges::any_of(test.magnitudes, [&](const Magnitudes& other) {
           return test.magnitudes[array.index()].largest < arrays.perturbation() * other.largest;
         });
}

std::string tolerance_text(const Array& array) {
  const Tolerance tolerance = array.tolerance();
  return "the tolerance of " + array.name() + " (relative " +
         Value::shortest_text(tolerance.relative) + ", absolute " +
         Value::shortest_text(tolerance.absolute) + ")";
}

}  // namespace

std::optional<Fault> find_fault(Arrays& arrays, Reference& reference, TestVector& test,
                                Poison poison) {
  for (Array* array : arrays.checked()) {
    const Elements values = array->downloaded();
    const auto mismatch = find_mismatch_widened(arrays, reference, test, *array, values);
    if (!mismatch) continue;
    std::optional<std::uint64_t> word;
    if (array->role() == Role::output) word = poison_word(poison, array->type());
    if (word == 0U) word.reset();  // a kernel may well write that
    return Fault{array,
                 mismatch_text(array->name(), values, test.expected_of(*array), *mismatch, word)};
  }
  return std::nullopt;
}

double largest_allowed_error(Arrays& arrays, Reference& reference, const Array& array, long index) {
  TestVector& test = reference.declared();
  const Tolerance plain = array.tolerance();
  const double error =
      plain.absolute + plain.relative * std::abs(test.expected_of(array).at(index));
  if (has_stated_tolerance(array)) return error;
  const std::vector<double> widening = widening_of(array, test, widening_factor(arrays, array));
  return widening.empty() ? error : error + widening[index];
}

bool is_kernels_fault(const Fault& fault, Reference& reference, const TestVector& test) {
  if (&test == &reference.declared()) return true;
  const Elements now = test.expected_of(*fault.array);
  const Elements usual = reference.declared().expected_of(*fault.array);
  return std::memcmp(now.data, usual.data, now.bytes()) != 0 && reference.is_repeatable();
}

void require_that_zeros_fail(Arrays& arrays, Reference& reference) {
  TestVector& test = reference.declared();
  for (const Array* array : arrays.checked()) {
    if (!zeros_pass(*array, test, array->tolerance()) || zeros_pass(*array, test, {0, 0})) {
      continue;
    }
    if (is_residual(arrays, *array, test)) continue;
    // Zero may be the answer, up to the rounding of terms that cancel.
    while (test.perturbations < 2 && perturb_once_more(arrays, reference, test)) {
    }
    const std::vector<double> widening = widening_of(*array, test, 16);
    const bool is_noise = is_floating(array->type()) && !widening.empty() &&
                          zeros_pass(*array, test, {0, 0, widening.data()});
    if (is_noise) continue;
    throw WrongAnswer("the check cannot fail: " + tolerance_text(*array) +
                      " is so wide that zeros would pass, on " + test.name + "; tighten it");
  }
}

void require_that_a_no_op_fails(Arrays& arrays, Reference& reference) {
  const Array* too_tolerant = nullptr;
  for (const Array* array : arrays.checked()) {
    if (array->role() != Role::in_out) return;
    const Elements before = array->elements(array->initial);
    const Elements expected = reference.declared().expected_of(*array);
    if (!array->has_own_tolerance() || find_mismatch(before, expected, array->tolerance())) return;
    if (find_mismatch(before, expected, array->default_tolerance())) too_tolerant = array;
  }
  if (too_tolerant == nullptr) return;
  throw WrongAnswer("the check cannot fail: " + tolerance_text(*too_tolerant) +
                    " is so wide that a call which does nothing would pass, on " +
                    reference.declared().name);
}

}  // namespace paceline::detail
