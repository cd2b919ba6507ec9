#include "check/remembered_inputs.hpp"

#include <algorithm>

namespace paceline::detail {
namespace {

// Quite new values take other branches, which the processor has not learnt.
constexpr double least_ratio_for_new_draws = 5;

constexpr auto is_first_slower = PairedTimes::Question::is_first_slower;

// A cache may have filled unseen during the last few pairs.
double lower_quartile(std::vector<double> times) {
  if (times.empty()) return 0;
  std::ranges::sort(times);
  return times[times.size() / 4];
}

}  // namespace

double RememberedInputs::batch_seconds() const {
  return lower_quartile(batches_);
}

double RememberedInputs::single_seconds() const {
  return lower_quartile(singles_);
}

bool RememberedInputs::has_generator() const {
  return std::ranges::any_of(
      *arrays_, [](Array& array) { return array.varies() && array.values().is_generated(); });
}

// What a generator gives for another seed may not fit the rest of the set-up.
InputSet RememberedInputs::next_unseen(Distance distance) {
  const Answer answer = unseen(*arrays_, ++unseen_sets_, distance);
  verifier_->announce(answer, has_generator());
  const bool fits = !has_generator() || (arrays_->fetch(answer.inputs) &&
                                         verifier_->reference()->survives(answer.inputs));
  return fits ? answer.inputs : arrays_->declared_set();
}

// An array with one draw stays as declared, since its edits may all come to nearly the same.
InputSet RememberedInputs::other_draws() {
  InputSet inputs = next_unseen(Distance::far);
  std::ranges::replace(inputs, Edit::neighbour, Draw(), &Draw::edit);
  return inputs;
}

// The inputs are written anew each time, so that the processor's caches are alike.
double RememberedInputs::time_on(const InputSet& inputs) {
  return timer_->time_one([&] {
    verifier_->verify_memory(verifier_->declared());
    for (Array& array : *arrays_) array.load(inputs[array.index()]);
    arrays_->make_fresh(Poison::invalid);
  });
}

// What repeating does not bring back was no cache, and is not waited for again.
void RememberedInputs::train() {
  batches_.push_back(timer_->time_repeats());
  double seconds = batches_.back();
  for (long batches = 1; batches < training_.most_batches && seconds > training_.seconds;
       ++batches) {
    seconds = timer_->time_repeats();
  }
  if (seconds > training_.seconds) training_ = {};
}

// The declared inputs are those that are timed, and a cache has had every chance to take them. They
// are set against inputs so close that the work is the same. A call on another draw comes before
// those, for a kernel that starts from its last result.
bool RememberedInputs::declared_are_quicker() {
  const InputSet declared = arrays_->declared_set();
  const InputSet before = other_draws();
  return timer_->differ(least_ratio, is_first_slower, [&] {
    const InputSet inputs = next_unseen(Distance::least);
    time_on(declared);
    train();
    time_on(declared);
    const double declared_seconds = time_on(declared);
    time_on(before);
    singles_.push_back(time_on(inputs));
    return TimePair{singles_.back(), declared_seconds};
  });
}

// A first call on some inputs against a late one, for inputs that may mean other work than the
// declared ones. Near ones show a small gain, and far ones a kernel that remembers parts.
bool RememberedInputs::repeated_are_quicker(Distance distance) {
  const bool is_near = distance == Distance::near;
  const InputSet before = is_near ? other_draws() : arrays_->declared_set();
  return timer_->differ(is_near ? least_ratio : least_ratio_for_new_draws, is_first_slower, [&] {
    const InputSet inputs = next_unseen(distance);
    if (is_near && timer_->batch() > 1) {  // so that both calls find the branches learnt
      time_on(arrays_->declared_set());
      timer_->time_repeats();
    }
    time_on(before);
    const double unseen_seconds = time_on(inputs);
    singles_.push_back(unseen_seconds);
    train();
    time_on(inputs);
    return TimePair{unseen_seconds, time_on(inputs)};
  });
}

bool RememberedInputs::are_quicker(Training training) {
  if (std::ranges::none_of(*arrays_, &Array::varies)) return false;
  training_ = training;
  const InputSet declared = arrays_->declared_set();
  const InputSet closest = unseen(*arrays_, 0, Distance::least).inputs;
  const bool are_some_left_out = std::ranges::any_of(*arrays_, [&](const Array& array) {
    return array.varies() && (!array.has_other_draws() || closest[array.index()] == Draw());
  });
  return (closest != declared && declared_are_quicker()) ||
         (are_some_left_out && repeated_are_quicker(Distance::near)) ||
         repeated_are_quicker(Distance::far);
}

}  // namespace paceline::detail
