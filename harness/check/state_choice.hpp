// Chooses what state timed calls start from. A batch must be shown to be harmless: a sort that
// meets its own output, or a kernel that memoizes, does other work in a batch than from fresh
// state.
#pragma once

#include "check/memoization.hpp"

namespace paceline::detail {

struct ChosenState {
  State state = State::batch;
  const char* note = nullptr;  // why, unless it is a batch
};

class StateChoice {
 public:
  // `method` has the batch and the clock.
  StateChoice(Verifier& verifier, UnseenInputs& unseen, Sampler& sampler, const Method& method)
      : verifier_(&verifier),
        arrays_(&verifier.arrays()),
        sampler_(&sampler),
        method_(method),
        timer_(*arrays_, sampler, method),
        memoization_(verifier, unseen, timer_) {}
  StateChoice(const StateChoice&) = delete;
  StateChoice& operator=(const StateChoice&) = delete;

  // Finds the cheapest state in which calls take as long as a first call on the declared inputs
  // does. Like `choose_again`, it leaves those inputs in place.
  void choose();

  // A cache may fill only while the calls are timed. So this is shown all samples, in seconds per
  // call, and says whether they are quicker than the calls that the choice was made on.
  bool looks_memoized(std::vector<double> samples);
  void choose_again();

  const ChosenState& chosen() const { return chosen_; }

  // MemoizationFinding explains these two.
  double unexplained_gain() const { return unexplained_gain_; }
  double first_sight_gain() { return memoization_.first_sight_gain(); }
  void note_memoization();

 private:
  ChosenState compare_without_waits();
  ChosenState compare_states();
  double time_batch();
  bool repeats_stay_like(double alone, bool is_scattered);
  bool is_like_batch();
  bool depends_on_outputs();

  Verifier* verifier_;
  Arrays* arrays_;
  Sampler* sampler_;
  Method method_;
  PairTimer timer_;
  MemoizationDetector memoization_;
  ChosenState chosen_;
  double trusted_seconds_ = 0;  // the quickest calls that are known to owe nothing to a cache
  double unexplained_gain_ = 0;
  double sampled_seconds_ = 0;
  long samples_ = 0;
};

}  // namespace paceline::detail
