// Makes calls from fresh state, and verifies what they leave. Its checks throw WrongAnswer.
#pragma once

#include <utility>

#include "check/reference.hpp"

namespace paceline::detail {

class Verifier {
 public:
  // `call` makes one call and waits for the device. Without a `reference`, any outputs are right.
  Verifier(Arrays& arrays, Reference* reference, Channel& channel, FunctionRef<> call);

  Arrays& arrays() { return *arrays_; }
  Reference* reference() { return reference_; }
  TestVector& declared() { return reference_ ? reference_->declared() : unchecked_; }

  // Tells paceline-worker which inputs a crash would be about. On `is_tentative` ones, a crash may
  // not be the kernel's fault, and with `edits_formulas` it may not even end.
  void announce(const TestVector& test, bool is_tentative = false, bool edits_formulas = false);

  void prepare(const InputSet& inputs, Poison poison);
  void call();

  // Call it right after a call. Returns the outputs' digest, and throws if they are still changing.
  std::uint64_t finished_outputs(const TestVector& test);

  // Call it right after a call. False if the reference cannot judge these inputs.
  bool verify_outputs(TestVector& test);

  // These check the guard bands and the inputs. Damage lasts, so they cover all calls since the
  // last check.
  void verify_memory(const TestVector& test);
  void verify_inputs(const TestVector& test);

  // Prepares, calls and verifies, with the poison in the guard bands too. Returns as
  // `verify_outputs` does.
  bool check_call(TestVector& test, Poison poison, bool is_tentative = false);

  // The kinds of poison take turns.
  Poison next_poison() { return poisons.at(++poison_turn_ % poisons.size()); }

  // Restores the guard bands and the inputs, after a WrongAnswer that does not end the case.
  void repair();

  FunctionRef<> exchange_call(FunctionRef<> call) { return std::exchange(call_, call); }

  double call_seconds() const { return call_seconds_; }  // of the last call
  double shortest_call_seconds() const { return shortest_call_seconds_; }

  long checked_calls = 0;
  bool looks_for_late_work = true;  // when a call is wrong, which takes a moment
  bool makes_every_call = true;     // until the timing starts

 private:
  std::uint64_t peek();
  std::string where(const TestVector& test) const;
  [[noreturn]] void fail_late(const TestVector& test);
  [[noreturn]] void fail(const std::string& what, const TestVector& test, std::uint64_t digest);

  Arrays* arrays_;
  Reference* reference_;
  Channel* channel_;
  FunctionRef<> call_;
  TestVector unchecked_;
  TestVector earlier_;  // only its name, for damage that shows when other inputs are loaded
  std::string announced_;
  Poison poison_ = Poison::invalid;
  Poison band_poison_ = Poison::invalid;
  std::size_t poison_turn_ = 0;
  bool was_right_ = false;  // in some earlier call
  bool has_called_since_verifying_ = true;
  double call_seconds_ = 0;
  double shortest_call_seconds_ = unlimited;
};

}  // namespace paceline::detail
