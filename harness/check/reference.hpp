// The benchmark's reference: called here for the declared inputs, and in a snapshot for all others.
#pragma once

#include "check/reference_cache.hpp"
#include "core/channel.hpp"

namespace paceline::detail {

class Reference {
 public:
  // Inside c.reference. With `is_put_off`, even the declared answer waits until it is needed.
  Reference(Arrays& arrays, Channel& channel, FunctionRef<> reference, const std::string& cache,
            bool is_put_off);

  Answer& declared() { return declared_; }
  const ReferenceCache& cache() const { return cache_; }

  // Sets the expected values, unless they are set. False if the reference does not accept the
  // inputs: it throws, crashes or hangs, takes a root or a logarithm of a negative number, or
  // gives what the output's type cannot hold.
  bool accepts(Answer& answer);

  // Whatever it gives.
  bool survives(const InputSet& inputs);
  std::optional<Blocks> values_for(const InputSet& inputs);

  // Whether the snapshot gives the declared answer too. One that uses a GPU does not.
  bool is_repeatable();

  bool lacked_memory() const { return lacked_memory_; }

 private:
  ReferenceRun call(FunctionRef<> reference, Blocks& blocks);
  void serve(FunctionRef<> reference, Mailbox& mailbox);
  ReferenceRun compute(const InputSet& inputs, Blocks* blocks);
  ReferenceRun run_snapshot(const InputSet& inputs, Blocks* blocks);
  bool has_room();
  void take_sizes(Answer& answer);
  bool is_usable(const Answer& answer, const ReferenceRun& run);

  Arrays* arrays_;
  Channel* channel_;
  ReferenceCache cache_;
  std::unique_ptr<Snapshot> snapshot_;
  Answer declared_;
  std::optional<ReferenceRun> declared_run_;
  std::optional<bool> is_repeatable_;
  InputSet last_survived_;  // an audit asks again and again
  bool lacked_memory_ = false;
};

}  // namespace paceline::detail
