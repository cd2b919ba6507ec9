#include "worker/sampled_case.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "drivers/driver.hpp"
#include "stats/repetition.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

constexpr double solo_slice_seconds = 0.02;
constexpr double least_steady_seconds = 0.1;  // a shorter calm says little
constexpr std::size_t most_samples = 2000;
constexpr int slice_retries = 5;
constexpr double most_queued_share = 0.25;
constexpr double most_unreported_seconds = 0.1;

// Enough to see how processes differ.
constexpr int wanted_trials = 6;

// Other work can slow a host's core for seconds on end. One of this many is likely to be spared.
constexpr int trials_on_a_host = 20;

// With this many in each of two runs, one slow call in 50 is told from random.
constexpr std::int64_t wanted_calls = 500;

Slice sample_once(Session& session, bool is_sanitized, Result& result) {
  std::string text = is_sanitized ? "called once under a sanitizer, so its time means nothing"
                                  : "called once (--once), so start-up costs may be in it";
  if (session.facts().result.checked_calls) text += ", and it had the first-call check only";
  result.doubts.push_back({text});
  return session.sample(0);
}

void add_checks_and_doubts(Result& result, const Result& other) {
  if (result.checked_calls) *result.checked_calls += other.checked_calls.value_or(0);
  for (const Doubt& doubt : other.doubts) {
    if (std::ranges::count(result.doubts, doubt) == 0) result.doubts.push_back(doubt);
  }
}

}  // namespace

bool SampledCase::follows_repetition() const {
  return plan_->repetition.calls > 0 &&
         driver_of(plan_->programs.at(task_->program)).runs_any_command;
}

// Some results are about the check, which only the first process makes.
bool SampledCase::has_one_trial() const {
  return plan_->once || method_.wants_one_process;
}

Slice SampledCase::sample(Session& session) {
  const double opened = platform_->now();
  const std::size_t room = trial_length_ < share_ / 2 ? most_samples / wanted_trials : most_samples;
  double start = opened;
  Slice all;
  for (int retries = slice_retries;;) {
    const CallState state = session.facts().method.state;
    const double before = platform_->now();
    const Slice slice = session.sample(std::min(solo_slice_seconds, trial_length_));
    if (session.facts().method.state != state) {  // a cache has filled
      all = {};
      start = before;
    }
    in_slices_ += platform_->now() - before;
    queued_ += slice.queued_seconds;
    const bool has_time = platform_->now() - opened + sampling_ < share_;
    const bool may_pass = has_time && !result_.has_doubt(Doubt::Code::throttled);
    if ((slice.is_cut_short || (slice.throttled && may_pass)) && retries-- > 0) continue;
    all.throttled = all.throttled || slice.throttled;
    all.shared_gpu = all.shared_gpu || slice.shared_gpu;
    all.unwatched_gpu = all.unwatched_gpu || slice.unwatched_gpu;
    pool_samples(all.metrics, slice.metrics);

    const std::vector<double>& samples = all.metrics.front().samples;
    const double spent = platform_->now() - start;
    const bool is_settled = spent >= least_steady_seconds && median_is_steady(samples);
    const bool is_out_of_time = spent >= 0.75 * trial_length_ && samples.size() >= least_samples_;
    if (is_settled || is_out_of_time || samples.size() >= room) return all;
  }
}

// Preparing may take the place of half of the share, and no more. A trial lasts about as long as
// it takes to open the case, so that most of the time does not go to starting processes.
Slice SampledCase::check_and_sample(Session& session, double start) {
  const double opening = platform_->now() - start;
  method_ = session.facts().method;
  session.check_more_calls(share_);
  const double checked = platform_->now();
  preparing_ = checked - start - (has_budget() ? 0 : opening);
  const double rest = std::max(share_ - preparing_, share_ / 2);
  trial_length_ = std::min(std::max(solo_slice_seconds, opening), rest / wanted_trials);
  if (has_one_trial() || (has_budget() && opening + 2 * trial_length_ > rest)) trial_length_ = rest;
  if (has_one_trial() && !has_budget()) least_samples_ = fewest_processes;
  if (follows_repetition()) trial_length_ = 0;

  Slice slice = sample(session);
  sampling_ = platform_->now() - checked;
  next_trial_cost_ = opening + sampling_;
  return slice;
}

void SampledCase::run_first_trial(CaseRunner& runner) {
  const double start = platform_->now();
  const OpenOptions options{.once = plan_->once, .sanitize = plan_->sanitize, .seed = plan_->seed};
  Measured measured = runner.run(*task_, options, [&](Session& session, Result& result) {
    return plan_->once ? sample_once(session, plan_->sanitize, result)
                       : check_and_sample(session, start);
  });
  result_ = std::move(measured.result);
  method_ = measured.method;
  if (!has_one_trial()) count_samples(result_.metrics);
  const auto earlier = plan_->open_results.find(task_->id.name());
  if (earlier != plan_->open_results.end() && result_.status == Status::ok)
    take_over(earlier->second);
}

// Times of another device or by another clock would not be of the same thing.
void SampledCase::take_over(const Result& earlier) {
  if (earlier.device != result_.device || earlier.clock != result_.clock) return;
  for (Metric& metric : result_.metrics) {
    const Metric* old = earlier.metric(metric.name);
    if (old == nullptr) continue;
    metric.samples.insert(metric.samples.begin(), old->samples.begin(), old->samples.end());
    metric.processes.insert(metric.processes.begin(), old->processes.begin(), old->processes.end());
  }
  trials_ = static_cast<int>(result_.metrics.front().processes.size());
  result_.reference_loop = earlier.reference_loop;
  add_checks_and_doubts(result_, earlier);
  result_.details.update_gpu(std::exchange(result_.details.gpu, earlier.details.gpu));
}

void SampledCase::run_later_trial(CaseRunner& runner) {
  const double start = platform_->now();
  const OpenOptions options{.check = false, .method = method_, .seed = plan_->seed};
  Result later =
      runner.run(*task_, options, [&](Session& session, Result&) { return sample(session); })
          .result;
  next_trial_cost_ = platform_->now() - start;
  sampling_ += next_trial_cost_;
  if (later.status != Status::ok) {
    result_ = std::move(later);
    return;
  }
  pool_samples(result_.metrics, later.metrics);
  count_samples(later.metrics);
  add_checks_and_doubts(result_, later);
  result_.details.update_gpu(later.details.gpu);
}

void SampledCase::count_samples(const std::vector<Metric>& added) {
  for (const Metric& each : added) {
    const auto own = std::ranges::find(result_.metrics, each.name, &Metric::name);
    if (!each.samples.empty()) own->processes.push_back(std::ssize(each.samples));
  }
}

void SampledCase::run_trial(CaseRunner& runner) {
  if (trials_++ == 0) {
    run_first_trial(runner);
  } else {
    run_later_trial(runner);
  }
  if (result_.status == Status::ok && !has_one_trial() && method_.clock != "device")
    result_.reference_loop = std::fmin(result_.reference_loop, platform_->time_reference_loop());
}

bool SampledCase::wants_trial() const {
  if (result_.status != Status::ok || has_one_trial()) return false;
  const Metric& main = result_.metrics.front();
  if (follows_repetition()) return needs_another_call(plan_->repetition, main.samples);
  if (trials_ < (method_.clock == "device" ? wanted_trials : trials_on_a_host)) return true;
  if (std::ssize(main.samples) * std::max<std::int64_t>(result_.batch, 1) < wanted_calls)
    return true;
  return main.samples.size() < most_samples && !median_is_steady(main.samples);
}

double SampledCase::owed_time() const {
  return wants_trial() && is_owed_trial() ? std::max(share_ / 2 - sampling_, 0.0) : 0;
}

bool SampledCase::is_owed_trial() const {
  return follows_repetition() || (!has_budget() && trials_ < fewest_processes) ||
         sampling_ + next_trial_cost_ <= share_ / 2;
}

bool SampledCase::is_due_report() const {
  return trials_ <= trials_on_a_host || sampling_ - reported_ >= most_unreported_seconds ||
         !wants_trial();
}

Result SampledCase::report(bool is_open) {
  reported_ = sampling_;
  Result result = result_;
  result.is_open = is_open;
  if (result.status != Status::ok || plan_->once) return result;
  for (Metric& metric : result.metrics) metric.value = median(metric.samples);
  result.review_launch_floor();
  result.steady = median_is_steady(result.metrics.front().samples);
  if (queued_ > most_queued_share * in_slices_ && !result.has_doubt(Doubt::Code::crowded))
    result.doubts.push_back(Doubt::of(Doubt::Code::crowded));
  return result;
}

}  // namespace paceline
