// Takes samples, and checks what their calls have left.
//
// Poisoning and checking move data through the caches. Where that could change a time, samples come
// in groups with nothing between them: the outputs are poisoned before a group, and checked after
// it.
#pragma once

#include "check/unseen_inputs.hpp"
#include "core/sampler.hpp"
#include "core/timing.hpp"

namespace paceline::detail {

class CheckedSampler {
 public:
  // `take(prepare, seconds)` calls `prepare`, and sets the seconds per call of one sample.
  using Take = FunctionRef<FunctionRef<>, double&>;

  // Make it right after a checked call on the declared inputs.
  CheckedSampler(Verifier& verifier, UnseenInputs& unseen, const Method& method,
                 const Timing& timing, Take take);

  double sample();

  // Checks all that has not been checked yet.
  void finish();

 private:
  double sample_from_fresh_state(TestVector& test);
  TestVector next_unseen();
  double sample_on_new_inputs();
  void start_group();

  Verifier* verifier_;
  UnseenInputs* unseen_;
  Method method_;
  Take take_;
  bool checks_each_sample_;
  bool may_edit_ = true;
  double clock_seconds_ = 0;      // what reading the clock adds to a single call
  double checking_seconds_ = 0;   // what a group's start and end cost
  double unchecked_seconds_ = 0;  // of the samples since
  long unseen_sets_ = 10'000;     // numbered past the sets that StateChoice uses
};

}  // namespace paceline::detail
