#include "check/memoization.hpp"

#include <algorithm>

#include "core/case_errors.hpp"

namespace paceline::detail {
namespace {

// Quite new values take other branches, which the processor has not learnt.
constexpr double least_ratio_for_new_draws = 5;

constexpr long learning_calls = 32;

using Question = PairedTimes::Question;

// Stalls spoil the long times, and a cache that fills during the last few pairs the shortest.
double lower_quartile(std::vector<double> times) {
  if (times.empty()) return 0;
  std::ranges::sort(times);
  return times[times.size() / 4];
}

// Only the last bits of random floats are sure to mean nothing.
bool may_change_work_if_edited(Array& array) {
  return array.values().is_generated() || !is_floating(array.type()) ||
         array.count < fewest_for_bits;
}

}  // namespace

// The quickest batch, unless it is too far from the rest to be noise.
double MemoizationDetector::batch_seconds() const {
  if (batches_.empty()) return 0;
  return std::max(std::ranges::min(batches_), lower_quartile(batches_) / 1.25);
}

double MemoizationDetector::first_seconds() const {
  return lower_quartile(firsts_);
}

// Edited values of a generator may lead a right kernel out of bounds. That must be found while the
// worker still knows which inputs were being tried.
void MemoizationDetector::verify_memory_after_edits() {
  if (unseen_->has_generator()) verifier_->verify_memory(verifier_->declared());
}

// The inputs are written anew each time, so that the processor's caches are alike.
double MemoizationDetector::time_on(const InputSet& inputs) {
  return timer_->time_one([&] {
    verifier_->verify_inputs(verifier_->declared());  // damage to the guard bands stays
    for (Array& array : *arrays_) array.load(inputs[array.index()]);
    arrays_->make_fresh(Poison::invalid);
  });
}

double MemoizationDetector::time_unseen() {
  const auto time_prepared = [&](const InputSet& inputs) {
    return timer_->time_one([&] { verifier_->prepare(inputs, Poison::invalid); });
  };
  const InputSet inputs = unseen_->next(Distance::far);
  if (unseen_->has_formula()) time_prepared(unseen_->distant());
  const double seconds = time_prepared(inputs);
  verify_memory_after_edits();
  return seconds;
}

// Returns the first batch's time. One quick batch may be chance, so quick ones must outnumber slow
// ones by four. If they never do, there is no cache, and later warm-ups are one batch long.
double MemoizationDetector::warm_up_cache(CacheWarmUp& warm_up) {
  constexpr long enough_lead = 4;
  const double first = timer_->time_repeats();
  long lead = 0;
  for (long done = 1; done < warm_up.most_batches && lead < enough_lead; ++done) {
    lead = timer_->time_repeats() <= warm_up.seconds ? lead + 1 : std::max(lead - 1, 0L);
  }
  if (lead < enough_lead) warm_up = {};
  return first;
}

// How many times quicker a repeated call on the declared inputs is than a first call on near ones,
// or 1 if they are alike. The declared inputs are those that are timed, so any cache holds them.
double MemoizationDetector::gain_of_declared(Question question, CacheWarmUp warm_up) {
  const InputSet declared = arrays_->declared_set();
  const InputSet before = unseen_->distant();
  std::vector<double> repeats;
  batches_.clear();
  firsts_.clear();
  const bool differ = timer_->differ(least_ratio, question, [&] {
    const InputSet inputs = unseen_->next(Distance::near);
    time_on(declared);
    batches_.push_back(warm_up_cache(warm_up));
    time_on(declared);
    repeats.push_back(time_on(declared));
    time_on(before);
    firsts_.push_back(time_on(inputs));
    return TimePair{firsts_.back(), repeats.back()};
  });
  return differ ? first_seconds() / lower_quartile(repeats) : 1;
}

// A first call on some inputs against a late one, whose work is the same. Near ones show a small
// gain, and far ones a kernel that remembers parts.
bool MemoizationDetector::repeated_are_quicker(Distance distance) {
  const bool is_near = distance == Distance::near;
  const InputSet before = is_near ? unseen_->distant() : arrays_->declared_set();
  const double ratio = is_near ? least_ratio : least_ratio_for_new_draws;
  return timer_->differ(ratio, Question::is_first_slower, [&] {
    const InputSet inputs = unseen_->next(distance);
    if (is_near && timer_->batch() > 1) {  // so that both calls find the branches learnt
      time_on(arrays_->declared_set());
      timer_->time_repeats(learning_calls);
    }
    time_on(before);
    const double unseen_seconds = time_on(inputs);
    timer_->time_repeats(learning_calls);
    timer_->time_repeats(1);
    time_on(inputs);
    return TimePair{unseen_seconds, time_on(inputs)};
  });
}

MemoizationFinding MemoizationDetector::find() {
  const ArrayList varying = arrays_->where(&Array::varies);
  if (varying.empty()) return {};
  const bool is_same_work =
      std::ranges::none_of(varying, [](Array* array) { return may_change_work_if_edited(*array); });
  const double gain =
      gain_of_declared(is_same_work ? Question::is_first_slower : Question::is_either_slower, {});
  const bool is_certain = (gain != 1 && (is_same_work || repeated_are_quicker(Distance::near))) ||
                          repeated_are_quicker(Distance::far);
  verify_memory_after_edits();
  known_gain_ = std::max(gain, 1.0);
  return {is_certain, !is_certain && gain > 1 ? gain : 0};
}

// Edits that change the work do so by amounts that vary, so a known gain must triple. The case
// cannot be opened again by now, so edited inputs that do damage are only given up.
bool MemoizationDetector::have_gained(CacheWarmUp warm_up) try {
  const double gain = gain_of_declared(Question::is_first_slower, warm_up);
  verify_memory_after_edits();
  return gain > (known_gain_ > 1 ? 3 * known_gain_ : 1);
} catch (const WrongAnswer&) {
  if (!unseen_->has_generator()) throw;
  verifier_->repair();
  return false;
}

double MemoizationDetector::first_sight_gain() {
  constexpr long fewest_calls = 4;
  constexpr double warm_up_seconds = 0.03;
  const InputSet before = unseen_->next(Distance::far);
  std::vector<double> near;
  for (const Stopwatch stopwatch;
       std::ssize(near) < fewest_calls || stopwatch.seconds() < warm_up_seconds;) {
    const InputSet inputs = unseen_->next(Distance::near);
    time_on(before);
    near.push_back(time_on(inputs == arrays_->declared_set() ? before : inputs));
  }
  unseen_->next(Distance::near);  // so that this call, too, follows a wait for the reference
  time_on(before);
  return lower_quartile(near) / time_on(arrays_->declared_set());
}

}  // namespace paceline::detail
