#include "check/verifier.hpp"

#include <algorithm>
#include <thread>

#include "arrays/words.hpp"
#include "check/output_check.hpp"
#include "core/case_errors.hpp"

namespace paceline::detail {

Verifier::Verifier(Arrays& arrays, Reference* reference, Channel& channel, FunctionRef<> call)
    : arrays_(&arrays), reference_(reference), channel_(&channel), call_(call) {
  unchecked_.name = "the declared inputs";
  declared().inputs = arrays.declared_set();
  earlier_.name = declared().name;
}

void Verifier::announce(const Answer& answer, bool is_tentative, bool edits_formulas) {
  const std::string inputs = &answer == &declared() ? "" : answer.name;
  if (std::exchange(announced_, inputs) == inputs && !is_tentative) return;
  JsonObject event;
  event.text("inputs", inputs).text("advice", answer.advice).flag("tentative", is_tentative);
  channel_->send("trying", event.flag("edits_formulas", edits_formulas));
}

void Verifier::prepare(const InputSet& inputs, Poison poison) {
  channel_->keep_alive();
  if (!arrays_->is_loaded(inputs)) {
    if (has_called_since_verifying_ || !makes_every_call) verify_inputs(earlier_);
    arrays_->load(inputs);
  }
  poison_ = poison;
  was_right_ = checked_calls > 0;
  arrays_->make_fresh(poison);
}

void Verifier::call() {
  has_called_since_verifying_ = true;
  call_seconds_ = host_seconds(call_);
  shortest_call_seconds_ = std::min(shortest_call_seconds_, call_seconds_);
}

// A few elements of each output, sooner than a thread that is still at work can reach them all.
std::uint64_t Verifier::peek() {
  const long places = device().facts().is_host ? 8 : 1;
  std::uint64_t digest = 0;
  for (const Array* array : arrays_->checked()) {
    const std::size_t size = array->type().bytes;
    for (long place = places; place > 0; --place) {
      std::uint64_t value = 0;
      device().peek(&value, array->device, (array->count - 1) * place / places * size, size);
      digest = chain_digest(digest, value);
    }
  }
  return digest;
}

std::uint64_t Verifier::finished_outputs(const Answer& answer) {
  const std::uint64_t at_return = peek();
  const std::uint64_t digest = arrays_->output_digest();
  if (peek() != at_return) fail_late(answer);
  return digest;
}

bool Verifier::verify_outputs(Answer& answer) {
  const std::uint64_t digest = finished_outputs(answer);
  if (earlier_.name != answer.name) earlier_.name = answer.name;
  if (reference_ == nullptr) return true;

  std::vector<std::uint64_t>& right = answer.right_digests;
  if (right.empty() && std::ranges::count(answer.cached_digests, digest) > 0) right = {digest};
  if (std::ranges::find(right, digest) == right.end()) {
    if (!reference_->accepts(answer)) {
      if (&answer != &declared()) return false;
      throw std::runtime_error("the reference fails in a copy of the process");
    }
    const std::optional<Fault> fault = find_fault(*arrays_, *reference_, answer, poison_);
    if (arrays_->output_digest() != digest) fail_late(answer);
    if (fault && !is_kernels_fault(*fault, *reference_, answer)) return false;
    if (fault) fail(fault->text, answer, digest);
    if (right.size() < most_digests) right.push_back(digest);
  }
  ++checked_calls;
  return true;
}

void Verifier::verify_inputs(const Answer& answer) {
  for (const Array& array : *arrays_) {
    if (!array.was_changed()) continue;
    throw WrongAnswer("the call changed the input " + array.name() + where(answer) +
                      "; if it is meant to, declare it with c.in_out");
  }
  has_called_since_verifying_ = false;
}

void Verifier::verify_memory(const Answer& answer) {
  for (const Array& array : *arrays_) {
    if (const auto overrun = array.overrun()) {
      throw WrongAnswer(*overrun + where(answer) +
                        (answer.advice.empty() ? "" : "; " + answer.advice));
    }
  }
  verify_inputs(answer);
}

bool Verifier::check_call(Answer& answer, Poison poison, bool is_tentative) {
  announce(answer, is_tentative);
  prepare(answer.inputs, poison);
  if (std::exchange(band_poison_, poison) != poison) {
    for (Array& array : *arrays_) {
      if (const auto overrun = array.overrun()) throw WrongAnswer(*overrun + where(earlier_));
      array.poison_bands(poison);
    }
    device().settle();
  }
  // At any wait, a shared GPU may turn to another process, and local memory loses its poison. So
  // calls whose time does not count follow it at once.
  if (checked_calls > 0 && makes_every_call) arrays_->poison_local_memory(poison);
  call();
  const bool has_say = verify_outputs(answer);
  verify_memory(answer);
  return has_say;
}

void Verifier::repair() {
  arrays_->poison_bands(band_poison_);
  for (Array& array : *arrays_) {
    if (array.was_changed()) array.load(array.loaded());
  }
}

std::string Verifier::where(const Answer& answer) const {
  return ", on " + answer.name + (was_right_ ? ", after calls that were right" : "");
}

void Verifier::fail_late(const Answer& answer) {
  throw WrongAnswer(names_of(arrays_->checked()) + " changed after the call had returned" +
                    where(answer) + ": that work escapes the clock, so wait for it in c.run");
}

// A write out of bounds or to an input explains more than the values that it has spoiled.
void Verifier::fail(const std::string& what, const Answer& answer, std::uint64_t digest) {
  if (looks_for_late_work) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    device().finish();
    if (arrays_->output_digest() != digest) fail_late(answer);
  }
  verify_memory(answer);
  std::string text = what + where(answer);
  if (poison_ != Poison::invalid && &answer == &declared() && answer.right_digests.size() == 1) {
    text += std::string("; before it, outputs and guard bands held ") +
            (poison_ == Poison::high ? "large" : "low") + " numbers";
  }
  if (answer.right_digests.empty() && !answer.advice.empty()) text += "; " + answer.advice;
  throw WrongAnswer(text);
}

}  // namespace paceline::detail
