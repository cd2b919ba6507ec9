// The calls that a kernel must get right before it is timed. Which inputs they have depends on the
// seed and the sizes, so a failure repeats. Its checks throw WrongAnswer.
#pragma once

#include "check/input_sets.hpp"
#include "check/verifier.hpp"
#include "core/sampler.hpp"

namespace paceline::detail {

class Examination {
 public:
  explicit Examination(Verifier& verifier) : verifier_(&verifier), arrays_(&verifier.arrays()) {}

  // Before any other call. The set-up may have read an array through its pointer, or depend on a
  // generator's side effects. A first call on new values tells that from a kernel that remembers
  // its first call, which is right on them. With `holds_all`, such arrays are fixed untried.
  void fix_arrays_that_set_up_needs(bool holds_all);

  // It leaves the declared inputs in place, like the next two.
  void run();

  // 300 calls or more, each of them checked, if so many timed ones would fit in `seconds`.
  void repeat_calls(double seconds, const Sampler& sampler);

  // For a kernel that begins to remember only after many calls.
  void check_other_inputs_again();

  const Texts& passed() const { return passed_; }  // the names of the sets
  bool has_other_inputs() const { return other_.has_value(); }

 private:
  bool check(Answer answer);
  std::optional<std::string> failure_on(Answer answer);
  void change_one_array_at_a_time();
  void nudge(Array& array, InputSet& inputs, std::uint64_t& digest);
  void nudge_generated(Array& array);
  bool ignores_change(const std::string& name, const InputSet& inputs, std::uint64_t& digest);
  Group find_arrays_for_harder_values();
  Group check_harder(const Group& group, Style style);
  void check_harder_inputs();
  bool repeats_fit(double seconds, const Sampler& sampler);

  Verifier* verifier_;
  Arrays* arrays_;
  Group hardenable_;
  std::optional<Answer> other_;  // the first set that differs throughout from the declared one
  Texts passed_;
};

}  // namespace paceline::detail
