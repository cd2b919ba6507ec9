#include "check/checked_sampler.hpp"

#include <algorithm>
#include <stdexcept>

#include "check/input_sets.hpp"
#include "core/case_errors.hpp"

namespace paceline::detail {
namespace {

constexpr double sampling_per_checking = 8;

// A call that is this many times as long as its check is not slowed by the check's use of the
// caches.
constexpr double call_per_checking = 50;

}  // namespace

CheckedSampler::CheckedSampler(Verifier& verifier, UnseenInputs& unseen, const Method& method,
                               const Timing& timing, Take take)
    : verifier_(&verifier), unseen_(&unseen), method_(method), take_(take) {
  const double digesting = host_seconds([&] { verifier.arrays().output_digest(); });
  checking_seconds_ = verifier.call_seconds() + 4 * digesting;
  // Where the caches are flushed anyway, a check before a sample changes nothing.
  checks_each_sample_ =
      method.batch == 1 && (method.state != State::batch || timing.is_cold ||
                            verifier.call_seconds() > call_per_checking * 2 * digesting);
  // A round trip stays the sum of its parts.
  if (method.state != State::batch && !method.device_clock && !timing.includes_transfers)
    clock_seconds_ = clock_step_seconds();
}

double CheckedSampler::sample_from_fresh_state(TestVector& test) {
  double seconds = 0;
  take_([&] { verifier_->prepare(test.inputs, verifier_->next_poison()); }, seconds);
  verifier_->verify_outputs(test);
  return std::max(seconds - clock_seconds_, seconds / 2);
}

TestVector CheckedSampler::next_unseen() {
  Arrays& arrays = verifier_->arrays();
  for (int attempt = 0; attempt < 20; ++attempt) {
    TestVector test = unseen(arrays, ++unseen_sets_, Distance::far);
    for (Draw& draw : test.inputs) {
      if (draw.edit == Edit::neighbour && !may_edit_) draw = {};
    }
    Reference* reference = verifier_->reference();
    if ((reference == nullptr || reference->accepts(test)) && arrays.fetch(test.inputs)) {
      return test;
    }
    may_edit_ = may_edit_ && attempt < 10;
  }
  throw std::runtime_error("the reference accepts no new inputs to time it on");
}

// An array with one draw is edited. Its values may belong together, or the reference may know them
// without reading it, so a failure on them says nothing about the kernel.
double CheckedSampler::sample_on_new_inputs() {
  TestVector test = next_unseen();
  // An untimed call warms up this thread, which has slept while the reference ran.
  verifier_->prepare(unseen_->has_formula() ? unseen_->distant() : verifier_->declared().inputs,
                     Poison::invalid);
  verifier_->call();
  verifier_->announce(verifier_->declared());
  try {
    const double seconds = sample_from_fresh_state(test);
    verifier_->verify_memory(test);
    return seconds;
  } catch (const WrongAnswer&) {
    if (std::ranges::count(test.inputs, Edit::neighbour, &Draw::edit) == 0) throw;
  }
  may_edit_ = false;
  verifier_->repair();
  return sample_on_new_inputs();
}

// The last call is not timed: it puts the caches as a batch leaves them.
void CheckedSampler::start_group() {
  TestVector& declared = verifier_->declared();
  if (method_.batch > 1) {
    verifier_->prepare(declared.inputs, verifier_->next_poison());
    verifier_->call();
    verifier_->verify_outputs(declared);
  }
  verifier_->prepare(declared.inputs, verifier_->next_poison());
  verifier_->call();
}

double CheckedSampler::sample() {
  double seconds = 0;
  if (verifier_->arrays().size() == 0) {
    take_([] {}, seconds);
    return seconds;
  }
  if (unchecked_seconds_ > sampling_per_checking * checking_seconds_) {
    checking_seconds_ = host_seconds([&] {
      finish();
      if (!checks_each_sample_) start_group();
    });
  }
  unchecked_seconds_ += host_seconds([&] {
    if (method_.state == State::new_inputs &&
        std::ranges::any_of(verifier_->arrays(), &Array::varies)) {
      seconds = sample_on_new_inputs();
    } else if (checks_each_sample_) {
      seconds = sample_from_fresh_state(verifier_->declared());
    } else {
      take_([&] { verifier_->arrays().restore(); }, seconds);
    }
  });
  return seconds;
}

// After several calls, the reference no longer says what an in_out array holds.
void CheckedSampler::finish() {
  if (std::exchange(unchecked_seconds_, 0) == 0) return;
  const bool is_known = method_.batch == 1 || !verifier_->arrays().has(Role::in_out);
  if (!checks_each_sample_ && is_known) verifier_->verify_outputs(verifier_->declared());
  verifier_->verify_memory(verifier_->declared());
}

}  // namespace paceline::detail
