// Inputs for calls that are timed but not checked, to see what a kernel remembers.
#pragma once

#include "check/input_sets.hpp"
#include "check/verifier.hpp"

namespace paceline::detail {

// An array from a generator of `i` alone. It has one draw, so its other values are guesses.
bool is_formula(const Array& array);

// Fixes those of integers, which are the likeliest to belong together. False if none varied.
bool hold_integer_formulas(Arrays& arrays);

class UnseenInputs {
 public:
  // With `holds_formulas`, an earlier process has broken on a guess.
  UnseenInputs(Verifier& verifier, bool holds_formulas)
      : verifier_(&verifier), arrays_(&verifier.arrays()), holds_formulas_(holds_formulas) {}

  // The declared ones if the reference survives no others.
  InputSet next(Distance distance);

  // Always the same. A call on them leaves a kernel nothing to reuse in its next one.
  const InputSet& unlike();

  // Then even far inputs are near the declared ones in some array.
  bool has_formula() const;

  // Then a kernel that breaks on these inputs may be right.
  bool has_generator() const;

 private:
  bool fits(const InputSet& inputs);
  void announce(const Answer& answer);
  bool is_index(const Array& array);
  InputSet find_unlike();

  Verifier* verifier_;
  Arrays* arrays_;
  bool holds_formulas_;
  long sets_ = 0;
  InputSet unlike_;
};

}  // namespace paceline::detail
