// Whether a kernel is quicker on inputs that it has seen: it keeps results, or starts from its
// last.
#pragma once

#include "check/pair_timer.hpp"
#include "check/unseen_inputs.hpp"

namespace paceline::detail {

// How long the declared inputs are repeated before the call that is to profit from it: for one
// batch, or until batches are as quick as `seconds` a call.
struct Training {
  long most_batches = 1;
  double seconds = 0;
};

struct Recall {
  bool is_certain = false;

  // How many times quicker the declared inputs are than near ones, or 0. That is a cache which
  // takes nothing more, or else less work: `first_sight_gain` tells, in another process.
  double unexplained_gain = 0;
};

class RememberedInputs {
 public:
  RememberedInputs(Verifier& verifier, UnseenInputs& unseen, PairTimer& timer)
      : verifier_(&verifier), arrays_(&verifier.arrays()), unseen_(&unseen), timer_(&timer) {}

  Recall find();

  // Whether the declared inputs have gained on near ones since `find`, or since they had no gain.
  bool have_gained(Training training);

  // Of the declared inputs over near ones, in a process that has made no call yet.
  double first_sight_gain();

  // Of a call on other draws, which can reuse nothing.
  double time_unseen();

  // What calls took in `find`: a batch on the declared inputs, and a first call on near ones.
  double batch_seconds() const;
  double first_seconds() const;

 private:
  double time_on(const InputSet& inputs);
  double train(Training& training);
  double gain_of_declared(PairedTimes::Question question, Training training);
  void verify_guesses();
  bool repeated_are_quicker(Distance distance);

  Verifier* verifier_;
  Arrays* arrays_;
  UnseenInputs* unseen_;
  PairTimer* timer_;
  double known_gain_ = 1;
  std::vector<double> batches_;
  std::vector<double> firsts_;
};

}  // namespace paceline::detail
