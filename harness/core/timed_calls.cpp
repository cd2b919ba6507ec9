#include "core/timed_calls.hpp"

#include <algorithm>
#include <array>

namespace paceline::detail {
namespace {

constexpr std::array state_names{"batch", "fresh", "new-inputs"};

// Up to three samples: one will do for a transfer that takes long.
std::string time_transfer(GpuMonitor& gpu, FunctionRef<> transfer) {
  std::vector<double> samples;
  while (samples.empty() || (samples.size() < 3 && samples.back() < 0.02)) {
    const double seconds = host_seconds(transfer);
    if (!gpu.must_retake(seconds)) samples.push_back(seconds);
  }
  return json_numbers(samples);
}

}  // namespace

State state_of(const Request& request) {
  const auto* found = std::ranges::find(state_names, request.text("state"));
  return found == state_names.end() ? State::batch
                                    : static_cast<State>(found - state_names.begin());
}

TimedCalls::TimedCalls(Channel& channel, const Request& request, Verifier& verifier,
                       const Timing& timing, FunctionRef<long> work)
    : channel_(&channel),
      verifier_(&verifier),
      arrays_(&verifier.arrays()),
      timing_(&timing),
      work_(work),
      is_first_process_(request.text("check") != "0"),
      gpu_(channel, request.is_set("shared_gpu")),
      sampler_(*arrays_, channel, gpu_, work),
      round_trips_(*arrays_, work, timing.calls),
      unseen_(verifier, request.is_set("hold_formulas")),
      method_{static_cast<long>(request.number("batch")), request.text("clock") == "device",
              state_of(request)},
      take_([this](FunctionRef<> prepare, double& seconds) { take_sample(prepare, seconds); }) {}

void TimedCalls::time_transfers(JsonObject& ready) {
  gpu_.wait_until_idle();
  if (device().facts().is_host || timing_->host_timer || timing_->includes_transfers) return;
  if (!arrays_->checked().empty()) {
    ready.encoded("download", time_transfer(gpu_, [&] { arrays_->download(); }));
  }
  if (!arrays_->where(&Array::has_initial_values).empty()) {
    ready.encoded("upload", time_transfer(gpu_, [&] { arrays_->upload(); }));
  }
}

StateChoice& TimedCalls::start_choice() {
  if (!timing_->host_timer) return choice_.emplace(*verifier_, unseen_, sampler_, method_);
  calls_with_wait_ = [this](long calls) { timing_->host_timer->time(work_, calls); };
  Sampler& sampler = sampler_with_wait_.emplace(*arrays_, *channel_, gpu_, calls_with_wait_);
  return choice_.emplace(*verifier_, unseen_, sampler, method_);
}

void TimedCalls::choose_method(double batch_seconds) {
  if (timing_->host_timer) {
    const long batch = timing_->host_timer->warm_up(work_);
    method_ = {method_.state == State::batch ? batch : 1, false, method_.state};
    if (!device().facts().is_host) return;  // the calls' work is not in the time
  } else if (is_first_process_) {
    method_ = timing_->includes_transfers ? Method() : sampler_.calibrate(batch_seconds);
  }
  if (!is_first_process_) return;
  StateChoice& choice = start_choice();
  choice.choose();
  adopt_chosen_state(choice);
}

void TimedCalls::adopt_chosen_state(const StateChoice& choice) {
  method_.state = choice.chosen().state;
  if (method_.state != State::batch || timing_->is_cold) method_.batch = 1;
}

void TimedCalls::report_method(JsonObject& reply, FunctionRef<long> empty_loop) const {
  reply.number("batch", static_cast<double>(method_.batch));
  reply.text("state", state_names.at(static_cast<int>(method_.state)));
  reply.text("clock", method_.device_clock ? "device" : "host");
  if (!is_first_process_) return;
  reply.number("empty_loop", timing_->per_call(empty_loop_seconds(empty_loop, method_.batch)));
  const double step = method_.device_clock ? 32e-9 : clock_step_seconds();
  reply.number("clock_step", timing_->per_call(step / static_cast<double>(method_.batch)));
}

void TimedCalls::take_sample(FunctionRef<> prepare, double& seconds) {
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

std::vector<double> TimedCalls::undisturbed_samples(double seconds) {
  const Stopwatch stopwatch;
  std::vector<double> samples;
  while (samples.empty() || (stopwatch.seconds() < seconds && samples.size() < 200)) {
    const double sample = checked_->sample();
    if (!gpu_.must_retake_sample(sample * static_cast<double>(method_.batch))) {
      samples.push_back(sample);
    } else if (timing_->includes_transfers) {
      round_trips_.discard_last();
    }
  }
  return samples;
}

void TimedCalls::send_samples(double seconds) {
  std::vector<double> samples = undisturbed_samples(seconds);
  if (choice_ && choice_->looks_memoized(samples)) {
    checked_->finish();
    choice_->choose_again();
  }
  for (double& sample : samples) sample = timing_->per_call(sample);
  JsonObject reply;
  reply.encoded("samples", json_numbers(samples));
  if (timing_->includes_transfers) round_trips_.report_parts(reply);
  reply.flag("has_cache", choice_ && choice_->chosen().state != method_.state);
  reply.flag("shared_gpu", gpu_.was_shared());
  channel_->send("samples", reply.flag("throttled", device().is_throttled()));
}

void TimedCalls::start_sampling() {
  checked_ = std::make_unique<CheckedSampler>(*verifier_, unseen_, method_, *timing_, take_);
}

void TimedCalls::renew_inputs() {
  if (!choice_) return;
  finish();
  choice_->note_memoization();
  adopt_chosen_state(*choice_);
  start_sampling();
}

}  // namespace paceline::detail
