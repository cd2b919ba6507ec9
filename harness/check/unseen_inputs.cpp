#include "check/unseen_inputs.hpp"

#include <algorithm>

namespace paceline::detail {

bool is_formula(const Array& array) {
  return array.varies() && !array.has_other_draws();
}

bool hold_integer_formulas(Arrays& arrays) {
  const Group held = arrays.where(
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

void UnseenInputs::announce(const Answer& answer) {
  const bool has_called = verifier_->checked_calls > 0;
  verifier_->announce(answer, has_generator(), has_called && has_formula());
}

// A linked list that cannot be edited must not keep the other arrays as they are.
InputSet UnseenInputs::next(Distance distance) {
  const Answer answer = unseen(*arrays_, ++sets_, distance);
  announce(answer);
  if (fits(answer.inputs)) return answer.inputs;
  return hold_integer_formulas(*arrays_) ? next(distance) : arrays_->declared_set();
}

bool UnseenInputs::is_index(const Array& array) {
  InputSet inputs = arrays_->declared_set();
  inputs[array.index()].style = Style::huge;
  return !is_floating(array.type()) && !fits(inputs);
}

// Short arrays are parameters. Each long one has its own factor, or a system would keep its
// solution.
InputSet UnseenInputs::find_unlike() {
  Answer answer = unseen(*arrays_, 0, Distance::far);
  std::ranges::replace(answer.inputs, Edit::neighbour, Draw(), &Draw::edit);
  announce(answer);
  InputSet drawn = fits(answer.inputs) ? answer.inputs : arrays_->declared_set();
  const Group changed = arrays_->where([&](const Array& array) {
    return !holds_formulas_ && is_formula(array) && array.count >= fewest_for_bits &&
           !is_index(array);
  });
  if (changed.empty()) return drawn;
  for (const Edit edit : {Edit::shifted, Edit::halved}) {
    Answer guess{.inputs = drawn};
    for (const Array* array : changed) {
      guess.inputs[array->index()] = {.edit = edit,
                                      .step = 1 + static_cast<long>(array->index() % 4)};
    }
    if (verifier_->reference()->accepts(guess)) return guess.inputs;
  }
  return drawn;
}

const InputSet& UnseenInputs::unlike() {
  if (unlike_.empty()) unlike_ = find_unlike();
  for (const Array& array : *arrays_) {
    if (!array.varies()) unlike_[array.index()] = {};
  }
  return unlike_;
}

}  // namespace paceline::detail
