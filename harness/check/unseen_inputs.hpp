// Inputs for calls that are timed but not checked, to see what a kernel remembers.
#pragma once

#include "check/input_sets.hpp"
#include "check/verifier.hpp"

namespace paceline::detail {

// A formula is an array from a generator of `i` alone. It has one draw, so other values can only be
// made by editing that, and may not be valid inputs.
bool is_formula(const Array& array);

// Fixes the integer formulas, whose values are the likeliest to depend on each other, as a linked
// list's do. False if none varied.
bool hold_integer_formulas(Arrays& arrays);

class UnseenInputs {
 public:
  // `holds_formulas` means that an earlier process crashed or hung on an edited formula.
  UnseenInputs(Verifier& verifier, bool holds_formulas)
      : verifier_(&verifier), arrays_(&verifier.arrays()), holds_formulas_(holds_formulas) {}

  // Inputs that no call has seen, or the declared ones if the reference survives no others.
  InputSet next(Distance distance);

  // One constant set of inputs. A call on them leaves a kernel nothing to reuse in its next call.
  const InputSet& distant();

  // With a formula, even far inputs are near the declared ones in that array.
  bool has_formula() const;

  // With a generator, a kernel that breaks on these inputs may still be right.
  bool has_generator() const;

 private:
  bool fits(const InputSet& inputs);
  void announce(const TestVector& test);
  bool is_index(const Array& array);
  InputSet find_distant();

  Verifier* verifier_;
  Arrays* arrays_;
  bool holds_formulas_;
  long sets_ = 0;
  InputSet distant_;
};

}  // namespace paceline::detail
