#include "check/state_choice.hpp"

#include <algorithm>
#include <cstring>
#include <exception>
#include <optional>
#include <vector>

#include "check/contents.hpp"
#include "check/input_sets.hpp"
#include "check/paired_times.hpp"
#include "check/waiting.hpp"
#include "core/host.hpp"
#include "core/words.hpp"

namespace paceline::detail {
namespace {

constexpr double least_ratio = 1.1;

// Quite new values take other branches, which the processor has not learnt.
constexpr double least_ratio_for_new_draws = 5;

// How long pairs may be thrown away because a call waited for a core or the GPU.
constexpr double patience_seconds = 0.25;

constexpr ChosenState meets_its_outputs{
    State::fresh,
    "its speed depends on what the call before has left, so each call is timed from fresh state"};
constexpr ChosenState knows_its_inputs{State::new_inputs,
                                       "it is quicker on inputs that it has seen, so each call is "
                                       "timed from fresh state, on new ones"};
constexpr ChosenState reorders_its_input{
    State::fresh, "it reorders an array in place, so each call is timed from fresh state"};
constexpr ChosenState cores_are_busy{
    State::fresh,
    "its threads waited too long for a core to tell whether repeats are quicker, so each call is "
    "timed from fresh state"};
constexpr ChosenState gpu_is_busy{
    State::fresh,
    "it waited too long for the GPU, which has other work, to tell whether repeats are quicker, so "
    "each call is timed from fresh state"};

using Question = PairedTimes::Question;

struct TooBusy : std::exception {};

class StateChoice {
 public:
  StateChoice(Verifier& verifier, Sampler& sampler, const Method& method)
      : verifier_(&verifier),
        arrays_(&verifier.arrays()),
        sampler_(&sampler),
        method_(method),
        margin_{least_ratio, method.device_clock ? 300e-9 : 2 * clock_step_seconds()} {}

  // A batch is not proved harmless by calls that waited, so the states are compared again without
  // them. Only single calls count then: in a batch, a runtime's threads may wait for the one that
  // queues the calls.
  ChosenState choose() {
    const WaitingForCores for_cores;
    const ChosenState chosen = compare_states();
    if (chosen.state != State::batch || (gpu_waits_ == 0 && !for_cores.is_much())) return chosen;
    refuses_waiting_ = true;
    gpu_waits_ = 0;
    try {
      return compare_states();
    } catch (const TooBusy&) {
      if (for_cores.is_much()) return cores_are_busy;
      return gpu_waits_ > 0 ? gpu_is_busy : chosen;
    }
  }

 private:
  ChosenState compare_states() {
    if (!refuses_waiting_ && is_like_batch()) return {};
    if (remembers_inputs(true) || remembers_inputs(false)) return knows_its_inputs;
    return depends_on_outputs() ? meets_its_outputs : ChosenState();
  }

  // A time that is refused is `unlimited`.
  double time_one(FunctionRef<> prepare) {
    double gpu_seconds = 0;
    double queued = 0;
    const double seconds = sampler_->sample({1, method_.device_clock}, [&] {
      prepare();
      if (!refuses_waiting_) return;
      gpu_seconds = sampler_->gpu().waiting_seconds();
      queued = host::queued_seconds();
    });
    const bool lacked_core =
        refuses_waiting_ && is_much_waiting(host::queued_seconds() - queued, seconds);
    gpu_seconds = std::max(gpu_seconds, sampler_->gpu().waiting_seconds());
    const bool lacked_gpu = is_much_waiting(gpu_seconds, seconds);
    gpu_waits_ += lacked_gpu ? 1 : 0;
    return refuses_waiting_ && (lacked_core || lacked_gpu) ? unlimited : seconds;
  }

  template <typename TimeBoth>
  TimePair usable_pair(TimeBoth time_both) {
    while (lost_seconds_ < patience_seconds) {
      const Stopwatch stopwatch;
      const TimePair pair = time_both();
      if (std::max(pair.first, pair.second) < unlimited) return pair;
      lost_seconds_ += stopwatch.seconds();
    }
    throw TooBusy();
  }

  double time_batch() {
    return sampler_->sample(method_,
                            [&] { verifier_->prepare(arrays_->declared_set(), Poison::invalid); });
  }

  bool has_generator() const {
    return std::ranges::any_of(
        *arrays_, [](Array& array) { return array.varies() && array.values().is_generated(); });
  }

  // What a generator gives for another seed may not fit the rest of the set-up.
  InputSet next_unseen(bool is_close) {
    const Answer answer = unseen(*arrays_, ++unseen_sets_, is_close);
    verifier_->announce(answer, has_generator());
    const bool fits = !has_generator() || (arrays_->fetch(answer.inputs) &&
                                           verifier_->reference()->survives(answer.inputs));
    return fits ? answer.inputs : arrays_->declared_set();
  }

  // An array with one draw stays as declared, since its edits may all come to the same.
  InputSet other_draws() {
    InputSet inputs = next_unseen(false);
    std::ranges::replace(inputs, Edit::neighbour, Draw(), &Draw::edit);
    return inputs;
  }

  void train() {
    sampler_->sample({std::min(method_.batch, 32L), method_.device_clock},
                     [&] { arrays_->restore(); });
  }

  void call_again() {
    time_one([&] { arrays_->restore(); });
  }

  // A kernel whose every fourth call is slow must not have it fall on one side of all pairs. Three
  // pairs can settle a question, so their two steps always differ.
  void shift_period(long pairs) {
    if (pairs <= 2 ? pairs == 1 : coin_.integer(0, 1) == 1) call_again();
  }

  double time_repeats() {
    return sampler_->sample(method_, [&] { arrays_->restore(); });
  }

  // Stalls must not make repeats look as slow as a first call. So there are more of them where they
  // are cheap, or have been seen to scatter.
  bool repeats_stay_like(double alone, bool is_scattered) {
    const double sample_seconds = alone * static_cast<double>(method_.batch);
    for (int samples = 1; samples <= 4; ++samples) {
      if (!is_scattered && samples * sample_seconds >= 0.01) break;
      if (margin_.separates(alone, time_repeats())) return false;
    }
    return true;
  }

  // Most long calls are settled by this. Short ones differ by their caches and the clock alone, and
  // a batch's mean holds stalls, so they are compared in pairs wherever those cost little.
  bool is_like_batch() {
    double quickest = sampler_->shortest_call_seconds();
    double in_batch = unlimited;
    double alone = unlimited;
    const Stopwatch since_start;
    for (PairedTimes times(margin_, Question::may_either_be_slower);; shift_period(times.size())) {
      TimePair pair{};
      const double first_batch = time_batch();
      pair.second = time_repeats();
      in_batch = std::min(in_batch, pair.second);
      quickest = std::min({quickest, first_batch, in_batch});
      const Stopwatch stopwatch;
      const InputSet inputs = next_unseen(false);
      pair.first = time_one([&] { verifier_->prepare(inputs, Poison::invalid); });
      alone = std::min(alone, pair.first);
      if (method_.batch > 1 && stopwatch.seconds() < 1e-3) return false;
      if (!margin_.separates(alone, quickest) && !margin_.separates(in_batch, alone)) {
        return repeats_stay_like(alone,
                                 margin_.separates(std::max(first_batch, in_batch), quickest));
      }
      if (alone < 1e-3) return false;
      times.add(pair);
      if (const std::optional<bool> found = times.differ(since_start.seconds())) return !*found;
    }
  }

  // Whether one of a pair is the slower by `ratio`.
  template <typename TimeBoth>
  bool differ(double ratio, Question question, TimeBoth time_both) {
    const Stopwatch stopwatch;
    for (PairedTimes times({ratio, margin_.slack}, question);; shift_period(times.size())) {
      times.add(usable_pair(time_both));
      if (const std::optional<bool> found = times.differ(stopwatch.seconds())) return *found;
    }
  }

  // A first call on some inputs against a late one, since a cache need not fill at first sight.
  // They are written anew each time so that the processor's caches are alike. Close ones show a
  // small gain, and others a kernel that remembers parts. A call on another draw comes first, for a
  // kernel that starts from its last result.
  bool remembers_inputs(bool is_close) {
    const Group varying = arrays_->where(&Array::varies);
    if (varying.empty()) return false;
    const InputSet before = is_close ? other_draws() : arrays_->declared_set();
    const double ratio = is_close ? least_ratio : least_ratio_for_new_draws;
    return differ(ratio, Question::is_first_slower, [&] {
      const InputSet inputs = next_unseen(is_close);
      const auto time_on = [&](const InputSet& chosen) {
        return time_one([&] {
          verifier_->verify_memory(verifier_->declared());
          for (Array* array : varying) array->load(chosen[array->index()]);
          arrays_->make_fresh(Poison::invalid);
        });
      };
      if (is_close && method_.batch > 1) {  // so that both calls find the branches learnt
        time_on(arrays_->declared_set());
        train();
      }
      time_on(before);
      const double unseen_seconds = time_on(inputs);
      train();
      call_again();
      time_on(inputs);
      return TimePair{unseen_seconds, time_on(inputs)};
    });
  }

  bool has_room_for_copies() const {
    double needed = 0;
    for (const Array* array : arrays_->checked()) needed += 2 * static_cast<double>(array->bytes());
    return host::has_room_for(needed);
  }

  // The state before a batch and the state after it, each put in place by the same copy.
  bool depends_on_outputs() {
    if (arrays_->checked().empty()) return false;
    // Without a batch, an in_out array is restored before each call anyway.
    if (method_.batch == 1 && !arrays_->has(Role::output)) return false;
    if (!has_room_for_copies()) return true;
    verifier_->announce(verifier_->declared());
    time_batch();
    const Contents after(arrays_->checked());
    arrays_->make_fresh(Poison::invalid);
    const Contents before(arrays_->checked());
    const auto time_from = [&](const Contents& state) {
      const auto put_back = [&] { state.put_back(); };
      time_one(put_back);
      return time_one(put_back);
    };
    return differ(least_ratio, Question::is_either_slower,
                  [&] { return TimePair{time_from(before), time_from(after)}; });
  }

  Verifier* verifier_;
  Arrays* arrays_;
  Sampler* sampler_;
  Method method_;
  TimeMargin margin_;
  Random coin_{0};
  long unseen_sets_ = 0;
  int gpu_waits_ = 0;
  bool refuses_waiting_ = false;
  double lost_seconds_ = 0;
};

struct ArrayDigests {
  std::uint64_t in_order = 0;
  std::uint64_t in_any_order = 0;
};

std::vector<ArrayDigests> in_out_digests(Arrays& arrays) {
  std::vector<ArrayDigests> all;
  for (Array* array : arrays.checked()) {
    if (array->role() != Role::in_out) continue;
    const Elements values = array->downloaded();
    ArrayDigests& digests = all.emplace_back();
    digests.in_order = digest_bytes(values.data, values.bytes());
    for (std::size_t offset = 0; offset < values.bytes(); offset += values.element.bytes) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, static_cast<const char*>(values.data) + offset, values.element.bytes);
      digests.in_any_order += Random(bits)();
    }
  }
  return all;
}

// Makes a checked call on the declared inputs. A long sort is known by its result, and is never
// timed on that: a right quicksort may take hours on sorted values.
bool call_reorders_an_array(Verifier& verifier) {
  verifier.prepare(verifier.declared().inputs, Poison::invalid);
  const std::vector<ArrayDigests> before = in_out_digests(verifier.arrays());
  verifier.check_call(verifier.declared(), Poison::invalid);
  const auto is_not_reordered = [](const ArrayDigests& first, const ArrayDigests& second) {
    return first.in_order == second.in_order || first.in_any_order != second.in_any_order;
  };
  return !std::ranges::equal(before, in_out_digests(verifier.arrays()), is_not_reordered);
}

}  // namespace

ChosenState choose_state(Verifier& verifier, Sampler& sampler, const Method& method) {
  Arrays& arrays = verifier.arrays();
  if (arrays.checked().empty() && arrays.where(&Array::varies).empty()) return {};
  const ChosenState chosen = StateChoice(verifier, sampler, method).choose();
  if (chosen.state == State::batch && method.batch == 1 && arrays.has(Role::in_out)) {
    return call_reorders_an_array(verifier) ? reorders_its_input : chosen;
  }
  verifier.check_call(verifier.declared(), Poison::invalid);
  return chosen;
}

}  // namespace paceline::detail
