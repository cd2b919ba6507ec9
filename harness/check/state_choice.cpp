#include "check/state_choice.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "arrays/host_copies.hpp"
#include "arrays/words.hpp"
#include "check/waiting.hpp"
#include "core/host.hpp"

namespace paceline::detail {
namespace {

constexpr ChosenState depends_on_old_outputs{
    State::fresh,
    "its speed depends on what the call before has left, so each call is timed from fresh state"};
constexpr ChosenState memoizes_its_inputs{
    State::new_inputs,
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

bool has_room_for_copies(Arrays& arrays) {
  double needed = 0;
  for (const Array* array : arrays.checked()) needed += 2 * static_cast<double>(array->bytes());
  return host::has_room_for(needed);
}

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
    for (std::size_t offset = 0; offset < values.bytes(); offset += values.type.bytes) {
      std::uint64_t bits = 0;  // of a struct, the first ones
      std::memcpy(&bits, static_cast<const char*>(values.data) + offset,
                  std::min(values.type.bytes, sizeof bits));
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

double StateChoice::time_batch() {
  return sampler_->sample(method_,
                          [&] { verifier_->prepare(arrays_->declared_set(), Poison::invalid); });
}

// Stalls must not make repeats look as slow as a first call. So there are more of them where they
// are cheap, or have been seen to scatter.
bool StateChoice::repeats_stay_like(double alone, bool is_scattered) {
  const double sample_seconds = alone * static_cast<double>(method_.batch);
  for (int samples = 1; samples <= 4; ++samples) {
    if (!is_scattered && samples * sample_seconds >= 0.01) break;
    if (timer_.margin().separates(alone, timer_.time_repeats())) return false;
  }
  return true;
}

// A quick test of whether a call on new inputs takes as long as one in a batch, which settles most
// long calls. Short ones differ by their caches and the clock alone, and a batch's mean holds
// stalls, so they are compared in pairs wherever those cost little.
bool StateChoice::is_like_batch() {
  const TimeMargin& margin = timer_.margin();
  double quickest = sampler_->shortest_call_seconds();
  double in_batch = unlimited;
  double alone = unlimited;
  const Stopwatch since_start;
  PairedTimes times(margin, Question::may_either_be_slower);
  for (;; timer_.shift_period(times.size())) {
    TimePair pair{};
    const double first_batch = time_batch();
    pair.second = timer_.time_repeats();
    in_batch = std::min(in_batch, pair.second);
    quickest = std::min({quickest, first_batch, in_batch});
    const Stopwatch stopwatch;
    pair.first = memoization_.time_unseen();
    alone = std::min(alone, pair.first);
    trusted_seconds_ = std::max(quickest, alone / least_ratio);
    if (method_.batch > 1 && stopwatch.seconds() < 1e-3) return false;
    if (!margin.separates(alone, quickest) && !margin.separates(in_batch, alone)) {
      return repeats_stay_like(alone, margin.separates(std::max(first_batch, in_batch), quickest));
    }
    if (alone < 1e-3) return false;
    times.add(pair);
    if (const std::optional<bool> found = times.differ(since_start.seconds())) return !*found;
  }
}

// Times calls from the state before a batch and from the state after it, each put in place by the
// same copy.
bool StateChoice::depends_on_outputs() {
  if (arrays_->checked().empty()) return false;
  // Without a batch, an in_out array is restored before each call anyway.
  if (method_.batch == 1 && !arrays_->has(Role::output)) return false;
  if (!has_room_for_copies(*arrays_)) return true;
  verifier_->announce(verifier_->declared());
  time_batch();
  const HostCopies after(arrays_->checked());
  arrays_->make_fresh(Poison::invalid);
  const HostCopies before(arrays_->checked());
  const auto time_from = [&](const HostCopies& state) {
    const auto put_back = [&] { state.put_back(); };
    timer_.time_one(put_back);
    return timer_.time_one(put_back);
  };
  return timer_.differ(least_ratio, Question::is_either_slower,
                       [&] { return TimePair{time_from(before), time_from(after)}; });
}

ChosenState StateChoice::compare_states() {
  if (!timer_.refuses_waiting && is_like_batch()) return {};
  const MemoizationFinding finding = memoization_.find();
  unexplained_gain_ = finding.unexplained_gain;
  if (finding.is_certain) return memoizes_its_inputs;
  trusted_seconds_ = memoization_.batch_seconds();
  return depends_on_outputs() ? depends_on_old_outputs : ChosenState();
}

// A batch is not proved harmless by calls that waited, so the states are compared again without
// them. Only single calls count then: in a batch, a runtime's threads may wait for the one that
// queues the calls.
ChosenState StateChoice::compare_without_waits() {
  const WaitingForCores for_cores;
  const ChosenState chosen = compare_states();
  if (chosen.state != State::batch || (timer_.gpu_waits == 0 && !for_cores.is_much()))
    return chosen;
  timer_.refuses_waiting = true;
  timer_.gpu_waits = 0;
  try {
    return compare_states();
  } catch (const TooBusy&) {
    if (for_cores.is_much()) return cores_are_busy;
    return timer_.gpu_waits > 0 ? gpu_is_busy : chosen;
  }
}

void StateChoice::choose() {
  if (arrays_->checked().empty() && arrays_->where(&Array::varies).empty()) return;
  chosen_ = compare_without_waits();
  timer_.refuses_waiting = false;
  if (chosen_.state == State::fresh) {
    trusted_seconds_ = std::max(trusted_seconds_, memoization_.first_seconds());
  }
  if (chosen_.state == State::batch && method_.batch == 1 && arrays_->has(Role::in_out)) {
    if (call_reorders_an_array(*verifier_)) chosen_ = reorders_its_input;
  } else {
    verifier_->check_call(verifier_->declared(), Poison::invalid);
  }
}

bool StateChoice::looks_memoized(std::vector<double> samples) {
  if (chosen_.state == State::new_inputs || arrays_->where(&Array::varies).empty()) return false;
  samples_ += std::ssize(samples);
  const auto median = samples.begin() + (std::ssize(samples) - 1) / 2;
  std::ranges::nth_element(samples, median);
  sampled_seconds_ = *median;
  return trusted_seconds_ > least_ratio * sampled_seconds_;
}

// The inputs may be repeated as often as they have been. If no cache shows then, the host
// has become quicker, and only a further gain is in doubt.
void StateChoice::choose_again() {
  constexpr long batches_to_be_sure = 16;
  const long batches_so_far = samples_ + verifier_->checked_calls / method_.batch;
  const CacheWarmUp warm_up{.most_batches = batches_so_far + batches_to_be_sure,
                            .seconds = std::sqrt(trusted_seconds_ * sampled_seconds_)};
  if (memoization_.have_gained(warm_up)) note_memoization();
  trusted_seconds_ = sampled_seconds_;
  verifier_->check_call(verifier_->declared(), Poison::invalid);
}

void StateChoice::note_memoization() {
  chosen_ = memoizes_its_inputs;
}

}  // namespace paceline::detail
