// Whether a kernel is quicker on inputs that it has seen: it keeps results, or starts from its
// last.
#pragma once

#include "check/input_sets.hpp"
#include "check/pair_timer.hpp"
#include "check/verifier.hpp"

namespace paceline::detail {

// How long inputs are repeated before the call that is to profit from it: for one batch, or until a
// batch is as quick as `seconds` a call.
struct Training {
  long most_batches = 1;
  double seconds = 0;
};

class RememberedInputs {
 public:
  RememberedInputs(Verifier& verifier, PairTimer& timer)
      : verifier_(&verifier), arrays_(&verifier.arrays()), timer_(&timer) {}

  bool are_quicker(Training training = {});

  InputSet next_unseen(Distance distance);

  // What a call took when `are_quicker` found no cache, in a batch and alone. 0 if it made none.
  double batch_seconds() const;
  double single_seconds() const;

 private:
  bool has_generator() const;
  InputSet other_draws();
  double time_on(const InputSet& inputs);
  void train();
  bool declared_are_quicker();
  bool repeated_are_quicker(Distance distance);

  Verifier* verifier_;
  Arrays* arrays_;
  PairTimer* timer_;
  Training training_;
  long unseen_sets_ = 0;
  std::vector<double> batches_;
  std::vector<double> singles_;
};

}  // namespace paceline::detail
