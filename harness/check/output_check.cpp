#include "check/output_check.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/case_errors.hpp"
#include "paceline/benchmark.hpp"

namespace paceline::detail {
namespace {

// Each is a pair of runs, in opposite directions. On harder inputs, rounding may decide a near tie
// that no small change of the inputs does, so an integer that flips under a larger one may differ.
long most_perturbations(Arrays& arrays, const Answer& answer) {
  const bool is_harder = std::ranges::any_of(
      answer.inputs, [](const Draw& draw) { return draw.style != Style::declared; });
  const bool has_integers = std::ranges::any_of(
      arrays.checked(), [](const Array* array) { return !is_floating(array->type()); });
  return fine_perturbations + (is_harder && has_integers ? 4 : 0);
}

double* doubles_of(const Array& array, const Blocks& blocks) {
  return static_cast<double*>(blocks.at(array.index()).data());
}

void record_changes(const Array& array, const Blocks& perturbed, Answer& answer) {
  HostMemory& block = answer.changes[array.index()];
  if (block.data() == nullptr) block = HostMemory(array.count * sizeof(double));
  double* changes = doubles_of(array, answer.changes);
  const Elements before = answer.expected_of(array);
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

bool perturb_once_more(Arrays& arrays, Reference& reference, Answer& answer) {
  const auto has_floats = [](const Array& array) {
    return array.has_initial_values() && is_floating(array.type());
  };
  if (answer.perturbations == most_perturbations(arrays, answer) ||
      std::ranges::none_of(arrays, has_floats)) {
    return false;
  }
  answer.changes.resize(arrays.size());
  for (const int direction : {1, -1}) {
    InputSet inputs = answer.inputs;
    for (Draw& draw : inputs) draw.perturbation = direction * (answer.perturbations + 1L);
    const std::optional<Blocks> perturbed = reference.values_for(inputs);
    if (!perturbed || !reference.is_repeatable()) return false;
    for (const Array* array : arrays.checked()) {
      if (answer.perturbations >= fine_perturbations && is_floating(array->type())) continue;
      record_changes(*array, *perturbed, answer);
    }
  }
  ++answer.perturbations;
  return true;
}

// One element's few changes may be small by chance, so it gets at least half of the upper quartile.
// Not of the mean: an element that has jumped at a threshold would spoil that.
std::vector<double> widening_of(const Array& array, const Answer& answer, double factor) {
  if (answer.perturbations == 0) return {};
  const double* changes = doubles_of(array, answer.changes);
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
Tolerance carried_over(const Array& array, const Answer& declared, const Answer& answer) {
  const Tolerance own = array.tolerance();
  if (!is_floating(array.type())) return own;
  const double usual = declared.sizes[array.index()].rms;
  const double from_absolute = own.absolute > 0 ? std::min(own.absolute / usual, 0.01) : 0;
  const double relative =
      std::max(2 * array.default_tolerance().relative, own.relative + from_absolute);
  const double smallest = array.type().format.smallest_normal;
  return {relative, own.absolute + relative * answer.sizes[array.index()].rms / 2 +
                        4 * epsilon_of(array.type()) * usual + smallest};
}

bool zeros_pass(const Array& array, const Answer& answer, Tolerance tolerance) {
  const HostMemory zeros(array.bytes());
  const Elements expected = answer.expected_of(array);
  // Nearly always, a few elements settle it.
  const Elements first{array.type(), zeros.data(), std::min(array.count, 1024L)};
  return !find_mismatch(first, expected, tolerance) &&
         !find_mismatch(array.elements(zeros.data()), expected, tolerance);
}

// On the declared inputs, that is never widened.
bool has_stated_tolerance(const Array& array) {
  return array.has_own_tolerance() || array.magnitude > 0 || !is_floating(array.type());
}

double widening_factor(const Arrays& arrays, const Array& array) {
  return std::max(array.tolerance().relative, array.default_tolerance().relative) /
         arrays.perturbation();
}

std::optional<Mismatch> find_mismatch_widened(Arrays& arrays, Reference& reference, Answer& answer,
                                              const Array& array, const Elements& values) {
  const bool is_declared = &answer == &reference.declared();
  const Elements expected = answer.expected_of(array);
  const Tolerance plain =
      is_declared ? array.tolerance() : carried_over(array, reference.declared(), answer);
  const std::optional<Mismatch> strict = find_mismatch(values, expected, plain);
  if (!strict || (is_declared && has_stated_tolerance(array))) return strict;
  std::optional<Mismatch> mismatch = strict;
  const Stopwatch stopwatch;
  do {
    const std::vector<double> widening = widening_of(array, answer, widening_factor(arrays, array));
    if (!widening.empty()) {
      const Tolerance widened{plain.relative, plain.absolute, widening.data()};
      if (is_declared && zeros_pass(array, answer, widened)) return strict;
      mismatch = find_mismatch(values, expected, widened);
    }
    const bool is_hopeless =
        mismatch && (!std::isfinite(values.at(mismatch->first)) ||
                     (answer.perturbations >= 2 && mismatch->count > 64 + array.count / 1000));
    // In a large array, the first perturbation already gives the size of the terms.
    const bool is_costly =
        answer.perturbations >= (array.count > 1'000'000 ? 1 : 2) && stopwatch.seconds() > 2;
    if (!mismatch || is_hopeless || is_costly) break;
  } while (perturb_once_more(arrays, reference, answer));
  return mismatch;
}

// Beside another output, it is no more than a rounding error.
bool is_residual(Arrays& arrays, const Array& array, const Answer& answer) {
  return is_floating(array.type()) && std::ranges::any_of(answer.sizes, [&](const Sizes& other) {
           return answer.sizes[array.index()].largest < arrays.perturbation() * other.largest;
         });
}

std::string tolerance_text(const Array& array) {
  const Tolerance tolerance = array.tolerance();
  return "the tolerance of " + array.name() + " (relative " +
         Value::shortest_text(tolerance.relative) + ", absolute " +
         Value::shortest_text(tolerance.absolute) + ")";
}

}  // namespace

std::optional<Fault> find_fault(Arrays& arrays, Reference& reference, Answer& answer,
                                Poison poison) {
  for (Array* array : arrays.checked()) {
    const Elements values = array->downloaded();
    const auto mismatch = find_mismatch_widened(arrays, reference, answer, *array, values);
    if (!mismatch) continue;
    std::optional<std::uint64_t> word;
    if (array->role() == Role::output) word = poison_word(poison, array->type());
    if (word == 0U) word.reset();  // a kernel may well write that
    return Fault{array,
                 mismatch_text(array->name(), values, answer.expected_of(*array), *mismatch, word)};
  }
  return std::nullopt;
}

double largest_allowed_error(Arrays& arrays, Reference& reference, const Array& array, long index) {
  Answer& answer = reference.declared();
  const Tolerance plain = array.tolerance();
  const double error =
      plain.absolute + plain.relative * std::abs(answer.expected_of(array).at(index));
  if (has_stated_tolerance(array)) return error;
  const std::vector<double> widening = widening_of(array, answer, widening_factor(arrays, array));
  return widening.empty() ? error : error + widening[index];
}

bool is_kernels_fault(const Fault& fault, Reference& reference, const Answer& answer) {
  if (&answer == &reference.declared()) return true;
  const Elements now = answer.expected_of(*fault.array);
  const Elements usual = reference.declared().expected_of(*fault.array);
  return std::memcmp(now.data, usual.data, now.bytes()) != 0 && reference.is_repeatable();
}

void require_check_that_zeros_fail(Arrays& arrays, Reference& reference) {
  Answer& answer = reference.declared();
  for (const Array* array : arrays.checked()) {
    if (!zeros_pass(*array, answer, array->tolerance()) || zeros_pass(*array, answer, {0, 0})) {
      continue;
    }
    if (is_residual(arrays, *array, answer)) continue;
    // Zero may be the answer, up to the rounding of terms that cancel.
    while (answer.perturbations < 2 && perturb_once_more(arrays, reference, answer)) {
    }
    const std::vector<double> widening = widening_of(*array, answer, 16);
    const bool is_noise = is_floating(array->type()) && !widening.empty() &&
                          zeros_pass(*array, answer, {0, 0, widening.data()});
    if (is_noise) continue;
    throw WrongAnswer("the check cannot fail: " + tolerance_text(*array) +
                      " is so wide that zeros would pass, on " + answer.name + "; tighten it");
  }
}

void require_check_that_idling_fails(Arrays& arrays, Reference& reference) {
  const Array* blind = nullptr;
  for (const Array* array : arrays.checked()) {
    if (array->role() != Role::in_out) return;
    const Elements before = array->elements(array->initial);
    const Elements expected = reference.declared().expected_of(*array);
    if (!array->has_own_tolerance() || find_mismatch(before, expected, array->tolerance())) return;
    if (find_mismatch(before, expected, array->default_tolerance())) blind = array;
  }
  if (blind == nullptr) return;
  throw WrongAnswer("the check cannot fail: " + tolerance_text(*blind) +
                    " is so wide that a call which does nothing would pass, on " +
                    reference.declared().name);
}

}  // namespace paceline::detail
