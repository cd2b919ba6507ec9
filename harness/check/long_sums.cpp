#include "check/long_sums.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "arrays/host_copies.hpp"
#include "check/output_check.hpp"
#include "core/case_errors.hpp"
#include "paceline/benchmark.hpp"
#include "tolerance/precisions.hpp"
#include "tolerance/tolerance.hpp"

namespace paceline::detail {
namespace {

// The least change of a short sum that rounding cannot hide. In f32 it is far above that, and below
// the rounding of f16. Hopper adds products of fp8 with 14 digits.
double visible_share(const Arrays& arrays, const Column& sum) {
  const bool has_fp8 = epsilon_of(input_precision(arrays).value_or(Precision::f32)) > 0x1p-7;
  return std::max({has_fp8 ? 0x1p-8 : 0x1p-14, 4 * epsilon_of(sum.type()),
                   4 * epsilon_of(accumulator_precision(arrays, sum.type()))});
}

// About so many terms of a sparse sum are not zero, so that one of them is visible.
long sparse_terms(const Arrays& arrays, const Column& sum) {
  return std::min(64L, std::lround(0.25 / visible_share(arrays, sum)));
}

// The rounding of the inputs that is looked for: to f16, or else to the next coarser type than the
// case computes in.
struct Rounding {
  bool spares_f16;

  std::string bits() const { return spares_f16 ? "bits that bf16 lacks" : "bits that f16 lacks"; }
};

std::optional<Rounding> forbidden_rounding(const Arrays& arrays) {
  const double epsilon = epsilon_of(input_precision(arrays).value_or(Precision::f32));
  if (epsilon > epsilon_of(Precision::f16)) return std::nullopt;
  return Rounding{epsilon == epsilon_of(Precision::f16)};
}

constexpr const char* rounding_advice =
    "it rounds to a lower precision; if it may, name that with c.precision, or set a tolerance";

class LongSums {
 public:
  LongSums(Verifier& verifier, ArrayList inputs, ColumnList sums)
      : verifier_(&verifier),
        arrays_(&verifier.arrays()),
        inputs_(std::move(inputs)),
        sums_(std::move(sums)),
        rounding_(forbidden_rounding(*arrays_)) {}

  // Where the results are whole numbers, every partial sum is exact, and one missing term shows.
  std::optional<std::string> check_units() {
    TestVector test = test_for({.style = Style::units}, "values of 1 and -1");
    if (std::ranges::all_of(sums_, [](const Column* sum) { return has_own_tolerance(*sum); }))
      return std::nullopt;
    if (!verifier_->reference()->accepts(test)) return std::nullopt;
    ColumnList exact = sums_;
    std::erase_if(exact, [&](const Column* sum) { return !is_exact(*sum, test); });
    if (exact.empty()) return std::nullopt;

    call_on(test);
    for (const Column* sum : exact) {
      const Elements values = sum->downloaded();
      const Elements expected = test.expected_of(*sum);
      const Tolerance tolerance{
          8 * epsilon_of(sum->type().accumulator) + error_shares(*arrays_, *sum).storing,
          0.25 + tolerance_of(*arrays_, *sum).absolute};
      const auto mismatch = find_mismatch(values, expected, tolerance);
      if (!mismatch || !is_attributable(*sum, test)) continue;
      throw WrongAnswer(
          mismatch_text(sum->name_at(mismatch->first), values, expected, *mismatch, std::nullopt) +
          ", on " + test.name + ", whose sums are exact: is a term missing? Or " + test.advice);
    }
    return test.name;
  }

  // Errors that all calls share, as from many equal terms, may be large even here. So a kernel is
  // wrong only if it misses a change of the inputs that the reference sees.
  std::optional<std::string> check_sparse() {
    TestVector whole = sparse(Edit::none);
    if (!verifier_->reference()->accepts(whole)) return std::nullopt;
    call_on(whole);
    const auto is_close = [&](const Column* sum) {
      const Tolerance tolerance{
          0, visible_share(*arrays_, *sum) / 2 * whole.magnitudes[sum->index()].largest};
      return !find_mismatch(sum->downloaded(), whole.expected_of(*sum), tolerance);
    };
    if (std::ranges::all_of(sums_, is_close)) return whole.name;
    if (!is_zero_on_zeros()) return std::nullopt;

    const HostCopies outputs(arrays_->checked());
    check_response(whole, outputs, Edit::no_last, "the last element of each is set",
                   "it drops the last terms");
    check_response(whole, outputs, Edit::no_first, "the first element of each is set",
                   "it drops the first terms");
    if (rounding_) {
      check_response(whole, outputs, Edit::no_low_bits, "they gain " + rounding_->bits(),
                     rounding_advice);
    }
    return whole.name;
  }

 private:
  TestVector test_for(const Draw& draw, const std::string& values) const {
    return {.inputs = inputs_with(*arrays_, inputs_, draw),
            .name = values + " in " + names_of(inputs_),
            .advice = range_advice(inputs_)};
  }

  // A sum with a tolerance of its own may not have declared its terms.
  TestVector sparse(Edit edit) const {
    long terms = 1;
    long kept = 64;
    for (const Column* sum : sums_) {
      terms = std::max(terms, static_cast<long>(std::min(sum->array().terms, 1e15)));
      kept = std::min(kept, sparse_terms(*arrays_, *sum));
      for (const Array* input : inputs_) terms = std::max(terms, input->count / sum->count());
    }
    return test_for({.style = Style::sparse,
                     .edit = edit,
                     .step = std::max(terms / std::max(kept, 1L), 1L),
                     .spares_f16 = rounding_ && rounding_->spares_f16},
                    "mostly zeros");
  }

  void call_on(const TestVector& test) {
    verifier_->announce(test);
    verifier_->prepare(test.inputs, Poison::invalid);
    verifier_->call();
    verifier_->finished_outputs(test);
    verifier_->verify_memory(test);
    ++verifier_->checked_calls;
  }

  bool is_attributable(const Column& sum, const TestVector& test) const {
    return is_kernels_fault({&sum, ""}, *verifier_->reference(), test);
  }

  bool is_exact(const Column& sum, const TestVector& test) const {
    const double largest = 0.5 / epsilon_of(accumulator_precision(*arrays_, sum.type()));
    const double partial_sums = arrays_->named_precision ? 4 * std::sqrt(sum.array().terms) : 0;
    if (has_own_tolerance(sum) ||
        std::max(test.magnitudes[sum.index()].largest, partial_sums) > largest) {
      return false;
    }
    const auto* first = static_cast<const double*>(test.expected_of(sum).data);
    return std::all_of(first, first + sum.count(),
                       [](double each) { return each == std::trunc(each); });
  }

  // Sparse inputs shorten a sum only if zero inputs give zero terms.
  bool is_zero_on_zeros() const {
    TestVector zeros = test_for({.style = Style::zero}, "zeros");
    return verifier_->reference()->accepts(zeros) &&
           std::ranges::all_of(sums_, [&](const Column* sum) {
             return zeros.magnitudes[sum->index()].largest == 0;
           });
  }

  void check_response(const TestVector& whole, const HostCopies& outputs, Edit edit,
                      const std::string& change, const char* meaning) {
    TestVector edited = sparse(edit);
    if (!verifier_->reference()->accepts(edited)) return;
    call_on(edited);
    const std::string cause = ", on " + whole.name + ", when " + change + ": " + meaning;
    for (const Column* sum : sums_) {
      void* const with = outputs.of(sum->array()).data;
      const Elements without = sum->downloaded();
      const Tolerance own =
          has_own_tolerance(*sum) ? tolerance_of(*arrays_, *sum) : Tolerance{0, 0};
      const double least = visible_share(*arrays_, *sum) * whole.magnitudes[sum->index()].largest;
      long visible = 0;
      long missed = 0;
      std::string first;
      for (long i = 0; i < sum->count(); ++i) {
        const double expected = whole.expected_of(*sum).at(i);
        const double due = expected - edited.expected_of(*sum).at(i);
        if (std::abs(due) <= std::max(least, own.absolute + own.relative * std::abs(expected)))
          continue;
        ++visible;
        // Rounding one factor of three leaves two thirds of the change.
        const double made = sum->element_in(with, i).at(0) - without.at(i);
        if (!(std::abs(made) < 0.7 * std::abs(due)) || missed++ > 0) continue;
        first = sum->name_at(i) + " changes by " + Value::shortest_text(made) + ", expected " +
                Value::shortest_text(due);
      }
      if (2 * missed <= visible || !is_attributable(*sum, whole)) continue;
      throw WrongAnswer(first + cause);
    }
  }

  Verifier* verifier_;
  Arrays* arrays_;
  ArrayList inputs_;
  ColumnList sums_;
  std::optional<Rounding> rounding_;
};

// For sums that LongSums cannot check, as of arrays with a range or a generator. A sum is wrong if
// it is the same to the last bit on two sets of inputs for which the reference's sums differ.
void check_sensitivity(Verifier& verifier, Array& input, const ColumnList& sums, Edit from, Edit to,
                       const std::string& change) {
  Arrays& arrays = verifier.arrays();
  Reference& reference = *verifier.reference();
  const bool is_generated = input.values().is_generated();
  const std::optional<Rounding> rounding = forbidden_rounding(arrays);
  std::array<TestVector, 2> tests;
  std::array<std::vector<std::uint64_t>, 2> digests;
  for (const int side : {0, 1}) {
    TestVector& test = tests.at(side);
    test.inputs = inputs_with(
        arrays, {&input},
        {.edit = side == 0 ? from : to, .spares_f16 = rounding && rounding->spares_f16});
    test.name = "inputs with small changes to " + input.name();
    if (is_generated && !reference.survives(test.inputs)) return;
    verifier.announce(test, is_generated);
    verifier.prepare(test.inputs, Poison::invalid);
    verifier.call();
    for (const Column* sum : sums) digests.at(side).push_back(sum->array().memory().digest());
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const Column& sum = *sums[i];
    if (digests[0][i] != digests[1][i]) continue;
    if (!reference.accepts(tests[0]) || !reference.accepts(tests[1])) return;
    const Tolerance least{visible_share(arrays, sum) / 2,
                          visible_share(arrays, sum) / 2 * tests[0].magnitudes[sum.index()].rms};
    const Elements before = tests[0].expected_of(sum);
    const Elements after = tests[1].expected_of(sum);
    const auto moved =
        find_mismatch(before, after, has_own_tolerance(sum) ? tolerance_of(arrays, sum) : least);
    if (!moved || !reference.is_repeatable()) continue;
    verifier.announce(verifier.declared());
    throw WrongAnswer(sum.name_at(moved->first) + " stays " +
                      sum.downloaded().text_at(moved->first) + ", expected to go from " +
                      before.text_at(moved->first) + " to " + after.text_at(moved->first) +
                      ", when " + change);
  }
}

}  // namespace

ColumnList long_sums_of(const Arrays& arrays) {
  ColumnList sums;
  for (const Column& column : arrays.columns()) {
    const ElementType& type = column.type();
    const Tolerance tolerance = tolerance_of(arrays, column);
    const bool is_wide = tolerance.relative > 16 * epsilon_of(type) ||
                         (has_own_tolerance(column) && tolerance.absolute > 0);
    const bool is_half_sum = is_narrow_float(type) && type.bytes == 2 && column.array().terms > 16;
    if ((is_f32(type) && is_wide) || is_half_sum) sums.push_back(&column);
  }
  return sums;
}

Strings check_long_sums(Verifier& verifier, const ArrayList& free) {
  const ColumnList sums = long_sums_of(verifier.arrays());
  const std::optional<Rounding> rounding = forbidden_rounding(verifier.arrays());
  ArrayList inputs = verifier.arrays().where(
      [](const Array& array) { return array.has_other_draws() && is_floating(array.type()); });
  if (inputs.empty() || sums.empty()) return {};
  for (Array* input : inputs) {
    check_sensitivity(verifier, *input, sums, Edit::none, Edit::high_tail,
                      "the last 0.05% of " + input->name() + " change: it drops the last terms");
    if (!rounding) continue;
    check_sensitivity(verifier, *input, sums, Edit::coarse, Edit::coarse_and_bits,
                      input->name() + " gains " + rounding->bits() + ": " + rounding_advice);
  }
  std::erase_if(inputs, [&](Array* array) { return std::ranges::count(free, array) == 0; });
  if (inputs.empty()) return {};

  LongSums checks(verifier, inputs, sums);
  Strings names;
  for (const auto& name : {checks.check_sparse(), checks.check_units()}) {
    if (name) names.push_back(*name);
  }
  return names;
}

}  // namespace paceline::detail
