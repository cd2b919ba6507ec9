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
  Answer& declared() { return reference_ ? reference_->declared() : unchecked_; }

  // Tells paceline-worker which inputs a crash would be about. On `is_tentative` ones, a crash may
  // not be the kernel's fault, and with `edits_formulas` it may not even end.
  void announce(const Answer& answer, bool is_tentative = false, bool edits_formulas = false);

  void prepare(const InputSet& inputs, Poison poison);
  void call();

  // Right after a call, the digest of its outputs. They must not change any more.
  std::uint64_t finished_outputs(const Answer& answer);

  // Right after a call. False if the reference has no say on these inputs.
  bool verify_outputs(Answer& answer);

  // Guard bands and inputs. Damage lasts, so this covers all calls since the last time.
  void verify_memory(const Answer& answer);
  void verify_inputs(const Answer& answer);

  // All of that, with the poison in the guard bands too.
  bool check_call(Answer& answer, Poison poison, bool is_tentative = false);

  // Each kind in turn.
  Poison next_poison() { return poisons.at(++poison_turn_ % poisons.size()); }

  // After a WrongAnswer that does not end the case.
  void repair();

  FunctionRef<> exchange_call(FunctionRef<> call) { return std::exchange(call_, call); }

  double call_seconds() const { return call_seconds_; }  // of the last call
  double shortest_call_seconds() const { return shortest_call_seconds_; }

  long checked_calls = 0;
  bool looks_for_late_work = true;  // when a call is wrong, which takes a moment
  bool makes_every_call = true;     // until the timing starts

 private:
  std::uint64_t peek();
  std::string where(const Answer& answer) const;
  [[noreturn]] void fail_late(const Answer& answer);
  [[noreturn]] void fail(const std::string& what, const Answer& answer, std::uint64_t digest);

  Arrays* arrays_;
  Reference* reference_;
  Channel* channel_;
  FunctionRef<> call_;
  Answer unchecked_;
  Answer earlier_;  // only its name, for damage that shows when other inputs are loaded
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
