// The benchmark's reference: called here for the declared inputs, and in a snapshot for all others.
#pragma once

#include "check/own_tests.hpp"
#include "check/reference_cache.hpp"
#include "core/channel.hpp"

namespace paceline::detail {

class Reference {
 public:
  // Make it inside c.reference, or with one that does nothing if there are only tests. With
  // `is_lazy`, even the declared inputs' results wait until they are needed.
  Reference(Arrays& arrays, const OwnTests& tests, Channel& channel, FunctionRef<> reference,
            const std::string& cache, bool is_lazy);

  TestVector& declared() { return declared_; }
  const OwnTests& own_tests() const { return *own_tests_; }
  const ReferenceCache& cache() const { return cache_; }

  // Sets the expected values, unless they are set. False if the reference does not accept the
  // inputs: it throws, crashes or hangs, takes a root or a logarithm of a negative number, or
  // gives what the output's type cannot hold.
  bool accepts(TestVector& test);

  // Unlike `accepts`, these ask only that the reference returns.
  bool survives(const InputSet& inputs);
  std::optional<ArrayBuffers> values_for(const InputSet& inputs);

  // Whether the reference gives the same results in a snapshot. One that uses a GPU does not.
  bool is_repeatable();

  bool lacked_memory() const { return lacked_memory_; }

 private:
  ReferenceRun call(FunctionRef<> reference, ArrayBuffers& buffers);
  void serve(FunctionRef<> reference, SharedBuffer& shared);
  ReferenceRun compute(const InputSet& inputs, ArrayBuffers* buffers);
  ReferenceRun run_snapshot(const InputSet& inputs, ArrayBuffers* buffers);
  bool has_room();
  void measure_magnitudes(TestVector& test);
  bool is_usable(const TestVector& test, const ReferenceRun& run);

  Arrays* arrays_;
  const OwnTests* own_tests_;
  Channel* channel_;
  ReferenceCache cache_;
  std::unique_ptr<Snapshot> snapshot_;
  TestVector declared_;
  std::optional<ReferenceRun> declared_run_;
  std::optional<bool> is_repeatable_;
  InputSet last_survived_;  // an audit asks again and again
  bool lacked_memory_ = false;
};

}  // namespace paceline::detail
