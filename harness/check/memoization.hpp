// Detects a kernel that is quicker on inputs that it has seen, because it caches its results or
// starts from its last ones.
#pragma once

#include "check/pair_timer.hpp"
#include "check/unseen_inputs.hpp"

namespace paceline::detail {

// How long the declared inputs are repeated so that a kernel's cache can fill: for one batch, or
// until batches are as quick as `seconds` a call.
struct CacheWarmUp {
  long most_batches = 1;
  double seconds = 0;
};

struct MemoizationFinding {
  bool is_certain = false;

  // How many times quicker the declared inputs are than near ones, or 0. Either a cache is full, or
  // they are less work. `first_sight_gain`, in a new process, tells which.
  double unexplained_gain = 0;
};

class MemoizationDetector {
 public:
  MemoizationDetector(Verifier& verifier, UnseenInputs& unseen, PairTimer& timer)
      : verifier_(&verifier), arrays_(&verifier.arrays()), unseen_(&unseen), timer_(&timer) {}

  MemoizationFinding find();

  // Whether the declared inputs have gained on near ones since `find`, or since they had no gain.
  bool have_gained(CacheWarmUp warm_up);

  // How many times quicker the first call on the declared inputs is than calls on near ones. The
  // process must have made no call yet.
  double first_sight_gain();

  // The seconds of a call on other draws, which can reuse nothing.
  double time_unseen();

  // What calls took in `find`: a batch on the declared inputs, and a first call on near ones.
  double batch_seconds() const;
  double first_seconds() const;

 private:
  double time_on(const InputSet& inputs);
  double warm_up_cache(CacheWarmUp& warm_up);
  double gain_of_declared(PairedTimes::Question question, CacheWarmUp warm_up);
  void verify_memory_after_edits();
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
