#include "worker/paired_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "model/metric_choice.hpp"
#include "model/thread_scaling.hpp"
#include "stats/accuracy.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

// A difference in method would pass for a difference in speed, so the sides share one. Only where
// their speeds are far apart does each keep the batch that suits it.
void agree_on_method(Method& base, Method& next, bool same_device) {
  if (same_device && base.clock != next.clock) base.clock = next.clock = "host";
  if (same_device) base.without_gaps = next.without_gaps = base.without_gaps && next.without_gaps;
  base.can_step = next.can_step = base.can_step && next.can_step;
  const std::int64_t smaller = std::min(base.batch, next.batch);
  if (std::max(base.batch, next.batch) > 4 * smaller) return;
  base.batch = next.batch = smaller;
  base.call_seconds = next.call_seconds = std::max(base.call_seconds, next.call_seconds);
  base.sample_seconds = next.sample_seconds = std::min(base.sample_seconds, next.sample_seconds);
  base.takes_batch_size = next.takes_batch_size = base.takes_batch_size && next.takes_batch_size;
}

Strings metric_names(const Result& result) {
  Strings names;
  for (const Metric& metric : result.metrics) names.push_back(metric.name);
  return names;
}

double median_of(std::span<const PlayedRound> rounds, double PlayedRound::* side) {
  std::vector<double> values;
  values.reserve(rounds.size());
  for (const PlayedRound& round : rounds) values.push_back(round.*side);
  return median(values);
}

}  // namespace

PairedCase::PairedCase(const Plan& plan, const Pair& pair)
    : plan_(&plan),
      pair_(&pair),
      test_({}, Better::lower, false),
      verdict_{.id = pair.next.id, .seconds = 0} {
  if (plan.shift.commits > 0)
    shift_test_.emplace(ShiftDesign{plan.shift.log_ratio, plan.shift.commits});
}

void PairedCase::end(Verdict verdict, const std::string& note) {
  if (verdict_.verdict != Verdict::failed) verdict_.verdict = verdict;
  ended_ = true;
  add_note(note);
}

void PairedCase::add_note(const std::string& note) {
  if (std::ranges::find(notes_, note) == notes_.end()) notes_.push_back(note);
}

void PairedCase::update_gpu(bool is_base, const std::optional<GpuReadings>& state) {
  (is_base ? verdict_.base_details : verdict_.next_details).update_gpu(state);
}

// The command has a line of its own, so that it can be copied.
void PairedCase::fail(bool is_base, const Result& result) {
  std::string note = fmt::format("{} side {}: {}", is_base ? "base" : "new",
                                 to_string(result.status), result.message);
  const bool has_command = !result.command.empty() && !result.bad_input;
  if (has_command) {
    (is_base ? verdict_.base_command : verdict_.next_command) = result.command;
    note += fmt::format("\n{}{}", repeat_label, result.command);
  }
  if (!result.log.empty()) {
    note += (has_command ? "\nsee " : "; see ") + result.log;
    verdict_.logs.push_back(result.log);
  }
  end(Verdict::failed, note);
}

// However far apart their speeds are: a side that may reuse more than the other would seem faster.
void PairedCase::agree_on_state() {
  const CallState state = std::max(base_method_.state, next_method_.state);
  if (state == CallState::batch) return;
  const auto impose = [&](const Task& task, Method& method) {
    if (!driver(task).uses_harness) return;
    method.state = state;
    method.batch = 1;
  };
  impose(pair_->base, base_method_);
  impose(pair_->next, next_method_);
}

bool PairedCase::choose_metric(const Result& base, const Result& next) {
  const MetricChoice choice(plan_->metric);
  verdict_.metric = choice.name.empty() ? next.metrics.front().name : choice.name;
  const Metric* old_metric = base.metric(verdict_.metric);
  const Metric* new_metric = next.metric(verdict_.metric);
  if (old_metric == nullptr || new_metric == nullptr) {
    end(Verdict::failed, fmt::format("no metric \"{}\"; it has {}", verdict_.metric,
                                     join(metric_names(old_metric == nullptr ? base : next))));
  } else if (old_metric->unit != new_metric->unit) {
    end(Verdict::failed,
        fmt::format("{} cannot be compared with {}", old_metric->unit, new_metric->unit));
  } else {
    verdict_.unit = new_metric->unit;
    better_ = choice.better_of(*old_metric, *new_metric);
    if (better_ == Better::unknown) end(Verdict::failed, unknown_direction_text(verdict_.metric));
    const ThreadScaling scaling = thread_scaling(base, next, verdict_.metric);
    base_factor_ = scaling.factor.value_or(1);
    if (!scaling.note.empty()) add_note(scaling.note);
    if (!scaling.factor) end(Verdict::unresolved, scaling.note);
  }
  return !ended_;
}

void PairedCase::take_checks(const Measured& base, const Measured& next) {
  verdict_.base_command = base.result.command;
  verdict_.next_command = next.result.command;
  verdict_.base_details = base.result.details;
  verdict_.next_details = next.result.details;
  if (base.result.is_failure()) fail(true, base.result);
  if (next.result.is_failure()) fail(false, next.result);
  if (ended_) return;

  const bool base_skipped = base.result.status == Status::skipped;
  const bool next_skipped = next.result.status == Status::skipped;
  if (base_skipped && next_skipped) {
    end(Verdict::unresolved, "skipped on both sides: " + next.result.message);
  } else if (base_skipped) {
    end(Verdict::added, "skipped on the base side: " + base.result.message);
  } else if (next_skipped) {
    end(Verdict::removed, "skipped on the new side: " + next.result.message);
  }
  if (ended_) return;
  verdict_.less_accurate =
      find_accuracy_loss(base.result.details.errors, next.result.details.errors);
  if (verdict_.less_accurate) add_note(accuracy_note(*verdict_.less_accurate));
  if (!choose_metric(base.result, next.result)) return;

  if (verdict_.metric == "time") {
    base_launch_bound_ = base.result.launch_bound_below();
    next_launch_bound_ = next.result.launch_bound_below();
  }

  // The ratio would be that of the two timing loops.
  constexpr auto empty_loop = Doubt::Code::empty_loop;
  if (base.result.has_doubt(empty_loop) && next.result.has_doubt(empty_loop))
    end(Verdict::unresolved, Doubt::of(empty_loop).text);

  for (const Doubt& doubt : base.result.doubts) add_note(doubt.text);
  for (const Doubt& doubt : next.result.doubts) add_note(doubt.text);
  fits_one_core_ = base.method.is_one_thread && next.method.is_one_thread;
  base_method_ = base.method;
  next_method_ = next.method;
  agree_on_method(base_method_, next_method_, base.result.device == next.result.device);
  agree_on_state();

  const bool has_long_rounds =
      &driver(pair_->next) == &driver(pair_->base) && driver(pair_->next).holds_benchmarks();
  test_ = {{.margin = pair_->margin, .cases = plan_->case_count}, better_, has_long_rounds};
  for (const PlayedRound& round : pair_->played) add_round(round);
}

void PairedCase::plan_round(double seconds) {
  calls_wanted_ = 1;
  if (shift_test_ || !test_.wants_long_round()) return;
  const double affordable = seconds / verdict_.seconds * static_cast<double>(verdict_.calls);
  calls_wanted_ = std::llround(std::clamp<double>(affordable, 1, calls_in_a_long_round));
}

// paceline's own benchmarks take more slices in a long round. Others start anew for each slice.
Method PairedCase::method(bool base) const {
  Method method = base ? base_method_ : next_method_;
  if (driver(base ? pair_->base : pair_->next).uses_harness || method.batch >= calls_wanted_ ||
      calls_wanted_ == 1)
    return method;
  method.sample_seconds *= static_cast<double>(calls_wanted_) /
                           static_cast<double>(std::max<std::int64_t>(method.batch, 1));
  method.batch = calls_wanted_;
  method.can_step = false;
  return method;
}

void PairedCase::add_round(const PlayedRound& round) {
  played_.push_back(round);
  verdict_.seconds += round.seconds;
  verdict_.calls += round.calls;
  if (!is_measurable(round.base) || !is_measurable(round.next)) {
    end(Verdict::unresolved,
        is_of_time() ? "below the clock's resolution" : "a value is not above zero");
    return;
  }
  PlayedRound counted = round;
  counted.is_disturbed =
      round.is_disturbed || !is_measurable(round.base_mean) || !is_measurable(round.next_mean);
  test_.add(counted);
  const double log_ratio = std::log(round.next / round.base);
  if (shift_test_)
    shift_test_->add({better_ == Better::lower ? log_ratio : -log_ratio, round.base_first});
}

bool PairedCase::is_open() const {
  return !ended_ && !is_out_of_time_ && !(shift_test_ ? shift_test_->decided() : test_.decided());
}

int PairedCase::fewest_rounds() const {
  // A bisection shares the error rate among its steps as a comparison does among its cases.
  const auto steps = static_cast<std::int64_t>(std::bit_width(plan_->shift.commits));
  return paceline::fewest_rounds(
      {.margin = pair_->margin, .cases = std::max(plan_->case_count, steps)});
}

void PairedCase::take_finding(CaseVerdict& verdict, Strings& notes) const {
  const Finding finding = test_.finding();
  verdict.verdict = is_open() ? Verdict::unresolved : finding.verdict;
  verdict.ratio = finding.ratio;
  verdict.low = finding.low;
  verdict.high = finding.high;
  if (verdict.verdict == Verdict::unresolved && rounds() > 0) {
    verdict.seconds_needed =
        test_.rounds_needed() * verdict.seconds / static_cast<double>(rounds());
  }
  if (shift_test_) {
    verdict.verdict = Verdict::unresolved;
    if (shift_test_->judgement() == Judgement::bad) verdict.verdict = Verdict::slower;
    if (shift_test_->judgement() == Judgement::good) verdict.verdict = Verdict::same;
    verdict.ratio = test_.typical_ratio();
    return;
  }
  if (verdict.base < base_launch_bound_ || verdict.next < next_launch_bound_) {
    notes.push_back(Doubt::of(Doubt::Code::launch_floor).text);
    verdict.withhold_same();
  }
  if (finding.uneven) notes.insert(notes.begin(), "uneven");
  if (test_.is_by_mean() || test_.is_doubted_by_mean())
    notes.insert(notes.begin(), slow_calls_note(test_.typical_ratio(), test_.mean_ratio()));
  if (!test_.is_by_mean()) return;
  verdict.statistic = Statistic::mean;
  verdict.base = test_.base_mean();
  verdict.next = test_.next_mean();
}

CaseVerdict PairedCase::next_report() {
  CaseVerdict verdict = verdict_;
  Strings notes = notes_;
  verdict.rounds = rounds();
  if (verdict.verdict != Verdict::failed) {
    const auto typical = std::span(played_).first(ended_ ? rounds() : test_.typical_rounds());
    verdict.base = median_of(typical, &PlayedRound::base);
    verdict.next = median_of(typical, &PlayedRound::next);
  }
  if (!ended_) take_finding(verdict, notes);
  if (!ended_ && verdict.verdict == Verdict::unresolved) {
    const auto news = std::span(played_).subspan(is_open() ? reported_ : 0);
    verdict.played.assign(news.begin(), news.end());
  }
  reported_ = played_.size();
  const auto has_lines = [](const std::string& note) {
    return note.find('\n') != std::string::npos;
  };
  verdict.note = join(notes, std::ranges::any_of(notes, has_lines) ? "\n" : "; ");
  return verdict;
}

}  // namespace paceline
