#include "check/unseen_inputs.hpp"

#include <algorithm>

namespace paceline::detail {

bool is_formula(const Array& array) {
  return array.varies() && !array.has_other_draws();
}

bool hold_integer_formulas(Arrays& arrays) {
  const ArrayList held = arrays.where(
      [](const Array& array) { return is_formula(array) && !is_floating(array.type()); });
  for (Array* array : held) {
    if (array->loaded() != Draw()) array->load({});
    array->fix();
  }
  return !held.empty();
}

bool UnseenInputs::has_formula() const {
  return std::ranges::any_of(*arrays_, is_formula);
}

bool UnseenInputs::has_generator() const {
  return std::ranges::any_of(
      *arrays_, [](Array& array) { return array.varies() && array.values().is_generated(); });
}

// What a generator gives for another seed may not fit the rest of the set-up.
bool UnseenInputs::fits(const InputSet& inputs) {
  return !has_generator() || (arrays_->fetch(inputs) && verifier_->reference()->survives(inputs));
}

void UnseenInputs::announce(const TestVector& test) {
  const bool has_called = verifier_->checked_calls > 0;
  verifier_->announce(test, has_generator(), has_called && has_formula());
}

// A linked list that cannot be edited must not keep the other arrays as they are.
InputSet UnseenInputs::next(Distance distance) {
  const TestVector test = unseen(*arrays_, ++sets_, distance);
  announce(test);
  if (fits(test.inputs)) return test.inputs;
  return hold_integer_formulas(*arrays_) ? next(distance) : arrays_->declared_set();
}

bool UnseenInputs::is_index(const Array& array) {
  InputSet inputs = arrays_->declared_set();
  inputs[array.index()].style = Style::huge;
  if (is_floating(array.type())) return false;
  const Reference* reference = verifier_->reference();
  return (reference != nullptr && !reference->own_tests().empty()) || !fits(inputs);
}

// Short arrays are parameters. Each long one has its own factor, or a system would keep its
// solution.
InputSet UnseenInputs::find_distant() {
  TestVector test = unseen(*arrays_, 0, Distance::far);
  std::ranges::replace(test.inputs, Edit::neighbour, Draw(), &Draw::edit);
  announce(test);
  InputSet drawn = fits(test.inputs) ? test.inputs : arrays_->declared_set();
  const ArrayList changed = arrays_->where([&](const Array& array) {
    return !holds_formulas_ && is_formula(array) && array.count >= fewest_for_bits &&
           !is_index(array);
  });
  if (changed.empty()) return drawn;
  for (const Edit edit : {Edit::shifted, Edit::halved}) {
    TestVector guess{.inputs = drawn};
    for (const Array* array : changed) {
      guess.inputs[array->index()] = {.edit = edit,
                                      .step = 1 + static_cast<long>(array->index() % 4)};
    }
    if (verifier_->reference()->accepts(guess)) return guess.inputs;
  }
  return drawn;
}

const InputSet& UnseenInputs::distant() {
  if (distant_.empty()) distant_ = find_distant();
  for (const Array& array : *arrays_) {
    if (!array.varies()) distant_[array.index()] = {};
  }
  return distant_;
}

}  // namespace paceline::detail
