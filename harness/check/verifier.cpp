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

void Verifier::announce(const TestVector& test, bool is_tentative, bool edits_formulas) {
  const std::string inputs = &test == &declared() ? "" : test.name;
  if (std::exchange(announced_, inputs) == inputs && !is_tentative) return;
  JsonObject event;
  event.text("inputs", inputs).text("advice", test.advice).flag("tentative", is_tentative);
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

// Digests a few elements of each output, sooner than a thread that is still at work can reach them
// all.
std::uint64_t Verifier::peek() {
  const long places = device().facts().is_host ? 8 : 1;
  std::uint64_t digest = 0;
  for (const Array* array : arrays_->checked()) {
    const std::size_t size = array->type().bytes;
    for (long place = places; place > 0; --place) {
      std::uint64_t value = 0;
      device().peek(&value, array->device, (array->count - 1) * place / places * size,
                    std::min(size, sizeof value));
      digest = chain_digest(digest, value);
    }
  }
  return digest;
}

std::uint64_t Verifier::finished_outputs(const TestVector& test) {
  const std::uint64_t at_return = peek();
  const std::uint64_t digest = arrays_->output_digest();
  if (peek() != at_return) fail_late(test);
  return digest;
}

bool Verifier::verify_outputs(TestVector& test) {
  const std::uint64_t digest = finished_outputs(test);
  if (earlier_.name != test.name) earlier_.name = test.name;
  if (reference_ == nullptr) return true;

  std::vector<std::uint64_t>& right = test.right_digests;
  if (right.empty() && std::ranges::count(test.cached_digests, digest) > 0) right = {digest};
  const bool is_known = std::ranges::find(right, digest) != right.end();
  if (is_known && reference_->own_tests().sees_other_results()) {
    if (const auto fault = find_own_fault(*reference_, test, poison_))
      fail(fault->text, test, digest);
  }
  if (!is_known) {
    if (!reference_->accepts(test)) {
      if (&test != &declared()) return false;
      throw std::runtime_error("the reference fails in a copy of the process");
    }
    const std::optional<Fault> fault = find_fault(*arrays_, *reference_, test, poison_);
    if (arrays_->output_digest() != digest) fail_late(test);
    if (fault && !is_kernels_fault(*fault, *reference_, test)) return false;
    if (fault) fail(fault->text, test, digest);
    if (right.size() < most_digests) right.push_back(digest);
  }
  ++checked_calls;
  return true;
}

void Verifier::verify_inputs(const TestVector& test) {
  for (const Array& array : *arrays_) {
    if (!array.was_changed()) continue;
    throw WrongAnswer("the call changed the input " + array.name() + where(test) +
                      "; if it is meant to, declare it with c.in_out");
  }
  has_called_since_verifying_ = false;
}

void Verifier::verify_memory(const TestVector& test) {
  for (const Array& array : *arrays_) {
    if (const auto overrun = array.overrun()) {
      throw WrongAnswer(*overrun + where(test) + (test.advice.empty() ? "" : "; " + test.advice));
    }
  }
  verify_inputs(test);
}

bool Verifier::check_call(TestVector& test, Poison poison, bool is_tentative) {
  announce(test, is_tentative);
  prepare(test.inputs, poison);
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
  const bool is_conclusive = verify_outputs(test);
  verify_memory(test);
  return is_conclusive;
}

void Verifier::repair() {
  arrays_->poison_bands(band_poison_);
  for (Array& array : *arrays_) {
    if (array.was_changed()) array.load(array.loaded());
  }
}

std::string Verifier::where(const TestVector& test) const {
  return ", on " + test.name + (was_right_ ? ", after calls that were right" : "");
}

void Verifier::fail_late(const TestVector& test) {
  throw WrongAnswer(names_of(arrays_->checked()) + " changed after the call had returned" +
                    where(test) + ": that work escapes the clock, so wait for it in c.run");
}

// A write out of bounds or to an input explains more than the values that it has spoiled.
void Verifier::fail(const std::string& what, const TestVector& test, std::uint64_t digest) {
  if (looks_for_late_work) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    device().finish();
    if (arrays_->output_digest() != digest) fail_late(test);
  }
  verify_memory(test);
  std::string text = what + where(test);
  if (poison_ != Poison::invalid && &test == &declared() && test.right_digests.size() == 1) {
    text += std::string("; before it, outputs and guard bands held ") +
            (poison_ == Poison::high ? "large" : "low") + " numbers";
  }
  if (test.right_digests.empty() && !test.advice.empty()) text += "; " + test.advice;
  throw WrongAnswer(text);
}

}  // namespace paceline::detail
