#include "core/measurement.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "check/audit.hpp"
#include "check/judge.hpp"
#include "core/outcome.hpp"
#include "core/registry.hpp"

namespace paceline::detail {
namespace {

constexpr std::array state_names{"batch", "fresh", "new-inputs"};

State state_of(const Request& request) {
  const auto* found = std::ranges::find(state_names, request.text("state"));
  return found == state_names.end() ? State::batch
                                    : static_cast<State>(found - state_names.begin());
}

// A carry is the digest of the right outputs, or 0, and then a letter for each array.
constexpr char varying_letter = 'v';
constexpr char fixed_letter = 'f';

std::uint64_t carried_digest(const Request& request) {
  return std::strtoull(request.text("carry").c_str(), nullptr, 10);
}

// With a threshold, the elements beyond it are counted in place of a check.
bool only_counts(const Request& request) {
  return request.number("threshold") > 0;
}

// Up to three samples: one will do for a transfer that takes long.
std::string time_transfer(GpuWatch& gpu, FunctionRef<> transfer) {
  std::vector<double> samples;
  while (samples.empty() || (samples.size() < 3 && samples.back() < 0.02)) {
    const double seconds = host_seconds(transfer);
    if (!gpu.must_retake(seconds)) samples.push_back(seconds);
  }
  return json_numbers(samples);
}

void require_work_as_labelled() {
  if (!registry().replacements.empty() && !launched_replacement) {
    throw Skipped("the " + registry().variant +
                  " variant replaces no kernel that this case launches, by name and types");
  }
  if (!device().facts().runs_host_code && !launched_portable && !launched_replacement) {
    throw Skipped("it launches no kernel, so nothing runs on the device");
  }
  if (launched_portable && device().has_dismissed_threads()) {
    throw std::runtime_error("it calls dismiss_threads, but launches a kernel that needs them");
  }
}

std::string tolerances_json(Arrays& arrays) {
  Texts tolerances;
  for (const Array* array : arrays.checked()) {
    JsonObject tolerance;
    tolerance.text("array", array->name()).number("relative", array->tolerance().relative);
    tolerances.push_back(tolerance.number("absolute", array->tolerance().absolute).json());
  }
  return json_array(tolerances);
}

}  // namespace

bool wants_other_inputs(const Request& request) {
  if (request.text("check") == "0") return state_of(request) == State::new_inputs;
  return !request.is_set("once") || request.is_set("audit");
}

bool knows_right_outputs(const Request& request) {
  return carried_digest(request) != 0;
}

Measurement::Measurement(Channel& channel, const Request& request, Arrays& arrays,
                         Reference* reference, const Timing& timing, FunctionRef<long> work)
    : channel_(&channel),
      request_(&request),
      arrays_(&arrays),
      reference_(reference),
      timing_(&timing),
      work_(work),
      is_first_process_(request.text("check") != "0"),
      verifier_(arrays, only_counts(request) ? nullptr : reference, channel, *this),
      examination_(verifier_),
      gpu_(channel, request.is_set("shared_gpu")),
      sampler_(arrays, channel, gpu_, work),
      round_trips_(arrays, work, timing.calls) {}

void Measurement::operator()() const {
  if (timing_->host_timer) {
    timing_->host_timer->time(work_, 1);
  } else {
    work_(1);
    device().finish();
  }
  if (!std::exchange(has_called_, true)) require_work_as_labelled();
}

// With `usual`, as NumPy's allclose counts them after a call on zeroed memory, for
// bench/checking.py.
void Measurement::count_mismatches(Reference& reference, double threshold) {
  const bool is_usual = request_->is_set("usual");
  if (is_usual) {
    for (Array* array :
         arrays_->where([](const Array& each) { return !each.has_initial_values(); })) {
      array->memory().fill(0);
    }
    arrays_->poison_bands(Poison::zero);
    arrays_->make_fresh(Poison::zero);
    verifier_.call();
  } else {
    verifier_.check_call(verifier_.declared(), Poison::invalid);
  }
  long total = 0;
  for (Array* array : arrays_->checked()) {
    const Tolerance tolerance{is_floating(array->element()) || is_usual ? threshold : 0,
                              is_usual ? threshold : array->tolerance().absolute};
    const auto mismatch =
        find_mismatch(array->downloaded(), reference.declared().expected_of(*array), tolerance);
    if (mismatch) total += mismatch->count;
  }
  ready_.number("mismatches", static_cast<double>(total));
}

void Measurement::check() {
  Reference* const reference = verifier_.reference();
  const bool is_thorough = wants_other_inputs(*request_);
  if (is_thorough) examination_.fix_arrays_that_set_up_needs(request_->is_set("hold"));
  if (reference_ != nullptr && only_counts(*request_)) {
    count_mismatches(*reference_, request_->number("threshold"));
  } else {
    verifier_.check_call(verifier_.declared(), Poison::invalid);
  }
  ready_.number("first_call", per_call(verifier_.call_seconds()));
  if (reference == nullptr) {
    if (request_->is_set("audit") && !arrays_->checked().empty()) {
      throw std::runtime_error("audit: no spoiling can be caught without a c.reference");
    }
    if (request_->is_set("audit")) ready_.number("spoilings", 0);
    return;
  }

  require_check_that_zeros_fail(*arrays_, *reference);
  ready_.flag("verified", true).encoded("tolerances", tolerances_json(*arrays_));
  if (!is_thorough) return;
  const long spoiled_outputs = request_->is_set("audit") ? audit_outputs(verifier_) : 0;
  require_check_that_idling_fails(*arrays_, *reference);
  examination_.run();
  if (request_->is_set("audit")) {
    ready_.number("spoilings", static_cast<double>(spoiled_outputs + audit_mistakes(verifier_)));
  }

  const Group varying = arrays_->where(&Array::has_other_draws);
  if (reference->lacked_memory()) {
    notes_.emplace_back("there was too little memory to check it on all the other inputs");
  } else if (!varying.empty() && !examination_.has_other_inputs()) {
    notes_.emplace_back(
        "it was checked on the declared inputs only: the reference gives no usable "
        "answer for others");
  }
  if (!examination_.has_other_inputs()) std::ranges::for_each(varying, &Array::fix);
}

std::string Measurement::carry() {
  const std::vector<std::uint64_t>& right = verifier_.declared().right_digests;
  // Other outputs will need the reference after all, in a snapshot, which must be known to work.
  std::string text = std::to_string(examination_.has_other_inputs() ? right.front() : 0) + ":";
  for (const Array& array : *arrays_) text += array.varies() ? varying_letter : fixed_letter;
  return text;
}

void Measurement::take_over_check() {
  const std::string text = request_->text("carry");
  const std::string letters = text.substr(text.find(':') + 1);
  for (Array& array : *arrays_) {
    if (array.index() >= letters.size() || letters[array.index()] != varying_letter) array.fix();
  }
  if (knows_right_outputs(*request_)) {
    verifier_.declared().right_digests.push_back(carried_digest(*request_));
  }
  verifier_.check_call(verifier_.declared(), Poison::invalid);
}

void Measurement::time_transfers() {
  if (device().facts().is_host || timing_->host_timer || timing_->includes_transfers) return;
  if (!arrays_->checked().empty()) {
    ready_.encoded("download", time_transfer(gpu_, [&] { arrays_->download(); }));
  }
  if (!arrays_->where(&Array::has_initial_values).empty()) {
    ready_.encoded("upload", time_transfer(gpu_, [&] { arrays_->upload(); }));
  }
}

void Measurement::choose_method() {
  method_ = {static_cast<long>(request_->number("batch")), request_->text("clock") == "device",
             state_of(*request_)};
  if (timing_->host_timer) {
    const long batch = timing_->host_timer->warm_up(work_);
    method_ = {method_.state == State::batch ? batch : 1, false, method_.state};
  }
  if (!is_first_process_) return;

  Sampler* sampler = &sampler_;
  if (timing_->host_timer) {
    if (!device().facts().is_host) return;  // the calls' work is not in the time
    calls_with_wait_ = [this](long calls) { timing_->host_timer->time(work_, calls); };
    sampler = &sampler_with_wait_.emplace(*arrays_, *channel_, gpu_, calls_with_wait_);
  } else {
    method_ = timing_->includes_transfers
                  ? Method()
                  : sampler_.calibrate(request_->number("batch_seconds", 1e-3));
  }
  choice_.emplace(verifier_, *sampler, method_).choose();
  adopt_chosen_state();
}

void Measurement::adopt_chosen_state() {
  method_.state = choice_->chosen().state;
  if (method_.state != State::batch || timing_->is_cold) method_.batch = 1;
}

void Measurement::report_method(JsonObject& reply) const {
  reply.number("batch", static_cast<double>(method_.batch));
  reply.text("state", state_names.at(static_cast<int>(method_.state)));
}

void Measurement::run(FunctionRef<long> empty_loop) {
  ready_.number("checks", checks_version);
  if (is_first_process_) {
    check();
  } else {
    take_over_check();
  }
  if (request_->is_set("once")) {
    channel_->send(
        "ready", ready_.number("batch", static_cast<double>(timing_->calls)).text("clock", "host"));
    channel_->receive();
    return;
  }

  verifier_.makes_every_call = false;
  if (is_first_process_) {
    gpu_.wait_until_idle();
    time_transfers();
  }
  choose_method();
  if (is_first_process_) {
    ready_.number("empty_loop", per_call(empty_loop_seconds(empty_loop, method_.batch)));
    const double step = method_.device_clock ? 32e-9 : clock_step_seconds();
    ready_.number("clock_step", per_call(step / static_cast<double>(method_.batch)));
    ready_.text("carry", carry());
  }
  report_method(ready_);
  channel_->send("ready", ready_.text("clock", method_.device_clock ? "device" : "host"));
  serve();
}

void Measurement::take_sample(FunctionRef<> prepare, double& seconds) {
  if (timing_->host_timer || timing_->includes_transfers) {
    prepare();
    seconds =
        timing_->host_timer ? timing_->host_timer->time(work_, method_.batch) : round_trips_.make();
    return;
  }
  seconds = sampler_.sample(method_, [&] {
    prepare();
    if (timing_->is_cold) sampler_.flush_caches();
  });
}

std::vector<double> Measurement::undisturbed_samples(CheckedSampler& checked, double seconds) {
  round_trips_.discard_all();
  const Stopwatch stopwatch;
  std::vector<double> samples;
  while (samples.empty() || (stopwatch.seconds() < seconds && samples.size() < 200)) {
    const double sample = checked.sample();
    if (!gpu_.must_retake_sample(sample * static_cast<double>(method_.batch))) {
      samples.push_back(sample);
    } else if (timing_->includes_transfers) {
      round_trips_.discard_last();
    }
  }
  return samples;
}

void Measurement::serve() {
  const auto take = [&](FunctionRef<> prepare, double& seconds) { take_sample(prepare, seconds); };
  CheckedSampler checked(verifier_, method_, timing_->is_cold, take);
  const auto sample_for = [&](double seconds) {
    std::vector<double> samples = undisturbed_samples(checked, seconds);
    if (!choice_ || !choice_->doubts(samples)) return samples;
    checked.finish();
    if (!choice_->choose_again()) return samples;
    adopt_chosen_state();
    checked = CheckedSampler(verifier_, method_, timing_->is_cold, take);
    return undisturbed_samples(checked, seconds);
  };

  if (channel_->is_by_hand()) {  // as much as a run with the default budget
    examination_.repeat_calls(3, sampler_);
    for (const Stopwatch stopwatch; stopwatch.seconds() < 1;) sample_for(0);
  }
  for (auto next = channel_->receive(); next && next->verb != "close"; next = channel_->receive()) {
    if (next->verb == "repeat") {
      checked.finish();
      examination_.repeat_calls(next->number("seconds"), sampler_);
      channel_->send("repeated");
      continue;
    }
    std::vector<double> samples = sample_for(next->number("seconds"));
    for (double& sample : samples) sample = per_call(sample);
    JsonObject reply;
    reply.encoded("samples", json_numbers(samples));
    if (timing_->includes_transfers) round_trips_.report_parts(reply);
    report_method(reply);
    reply.flag("shared_gpu", gpu_.was_shared());
    channel_->send("samples", reply.flag("throttled", device().is_throttled()));
  }
  checked.finish();
  examination_.check_other_inputs_again();
}

void Measurement::report(JsonObject& ended) {
  if (choice_ && choice_->chosen().note != nullptr) notes_.emplace_back(choice_->chosen().note);
  ended.encoded("notes", json_texts(notes_));
  if (verifier_.reference() == nullptr) return;
  Texts fixed;
  for (const Array& array : *arrays_) {
    const bool has_varied = array.has_other_draws() && wants_other_inputs(*request_);
    if (array.has_initial_values() && !has_varied) fixed.push_back(array.name());
  }
  const Texts& passed = examination_.passed();
  ended.number("checked_calls", static_cast<double>(verifier_.checked_calls));
  ended.encoded("checked_inputs",
                json_texts(passed.empty() ? Texts{verifier_.declared().name} : passed));
  ended.encoded("fixed_inputs", json_texts(fixed));
}

}  // namespace paceline::detail
