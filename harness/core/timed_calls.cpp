#include "core/timed_calls.hpp"

#include "core/clock.hpp"

namespace paceline::detail {

TimedCalls::TimedCalls(Channel& channel, const Options& options, Verifier& verifier,
                       const Timing& timing, FunctionRef<long> work)
    : channel_(&channel),
      verifier_(&verifier),
      arrays_(&verifier.arrays()),
      timing_(&timing),
      work_(work),
      is_first_process_(options.is_first_process),
      gpu_(channel, options.shares_gpu),
      sampler_(*arrays_, channel, gpu_, work),
      meters_(options, timing.includes_transfers ? &round_trip_ : nullptr),
      unseen_(verifier, options.holds_formulas),
      method_(options.method),
      take_([this](FunctionRef<> prepare, double& seconds) { take_sample(prepare, seconds); }) {}

void TimedCalls::time_transfers(MetricList& metrics) {
  gpu_.wait_until_idle();
  if (device().facts().is_host || timing_->host_timer || timing_->includes_transfers) return;
  time_transfers_apart(*arrays_, gpu_, metrics);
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
  const bool uses_sampler = !timing_->host_timer && !timing_->includes_transfers;
  const auto before = [&] {
    prepare();
    if (uses_sampler && timing_->is_cold) sampler_.flush_caches();
    if (uses_sampler) channel_->keep_alive();  // or the sampler would, while the meters run
    meters_.start();
  };
  if (uses_sampler) {
    seconds = sampler_.sample(method_, before, [&] { meters_.stop(); });
    return;
  }
  before();
  if (timing_->host_timer) {
    seconds = timing_->host_timer->time(work_, method_.batch);
  } else {
    round_trip_ = time_round_trip(*arrays_, work_);
    seconds = round_trip_.downloaded;
  }
  meters_.stop();
}

std::vector<double> TimedCalls::undisturbed_samples(double seconds, MetricList& metrics) {
  const long calls = timing_->calls * (timing_->includes_transfers ? 1 : method_.batch);
  const Stopwatch stopwatch;
  std::vector<double> samples;
  while (samples.empty() || (stopwatch.seconds() < seconds && samples.size() < 200)) {
    const double sample = checked_->sample();
    if (gpu_.must_retake_sample(sample * static_cast<double>(method_.batch))) continue;
    samples.push_back(sample);
    meters_.read(static_cast<double>(calls), metrics);
  }
  return samples;
}

void TimedCalls::send_samples(double seconds) {
  MetricList metrics;
  std::vector<double> samples = undisturbed_samples(seconds, metrics);
  if (choice_ && choice_->looks_memoized(samples)) {
    checked_->finish();
    choice_->choose_again();
  }
  for (double& sample : samples) sample = timing_->per_call(sample);
  JsonObject reply;
  reply.encoded("samples", json_numbers(samples)).encoded("metrics", metrics.json());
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
