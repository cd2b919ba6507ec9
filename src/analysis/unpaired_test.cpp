#include "analysis/unpaired_test.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <vector>

#include "stats/summary.hpp"

namespace paceline {
namespace {

// Converting units may change a value's last digits, which even a margin of 0 must overlook.
constexpr double conversion_slack = 1e-12;

// A step in the history that is this many times the typical one is a change of code, not noise.
constexpr double largest_noise_step = 5;

// With fewer, Student's t is so wide that saving a second run would hide even a doubled time.
constexpr double least_history_freedom = 4;

// When another guest uses the core's sibling hyperthread, the median of unchanged code moves by up
// to a factor of two from run to run, and the best of many processes by a tenth.
constexpr double allowance_for_few_processes = 0.9;
constexpr double allowance_for_many_processes = 0.2;
constexpr double allowance_on_unsteady_machine = 1.3;
constexpr double least_unsteady_change = 1.05;

// The best process of a disturbed run may be disturbed too, but twice the work must still show.
constexpr double most_disturbance = 1.7;

// A busy sibling hyperthread also takes its part of the caches, which the reference loop does not
// use.
constexpr double most_beyond_reference_loop = 1.2;

// The ranks √n either side of the middle are about two standard errors from the median, whatever
// the distribution: k ranks span 2k/√n of them.
Uncertainty uncertainty_of_median(const Metric& metric) {
  const auto count = static_cast<double>(metric.samples.size());
  const double rank = std::max(1.0, std::round((count + 1) / 2 - std::sqrt(count)));
  const double ranks_between = count + 1 - 2 * rank;
  const double tail = (rank - 1) / (count - 1);
  const double width = quantile(metric.samples, 1 - tail) - quantile(metric.samples, tail);
  return {width / metric.value * std::sqrt(count) / (2 * ranks_between), ranks_between};
}

}  // namespace

std::optional<Uncertainty> sampling_uncertainty(const Metric& base, const Metric& next) {
  if (base.samples.size() < 2 || next.samples.size() < 2) return {};
  const Uncertainty first = uncertainty_of_median(base);
  const Uncertainty second = uncertainty_of_median(next);
  const double error = std::hypot(first.error, second.error);
  if (error == 0 || std::isinf(error)) return Uncertainty{error};
  // The Welch-Satterthwaite equation.
  const auto share = [&](Uncertainty part) {
    return std::pow(part.error / error, 4) / part.degrees_of_freedom;
  };
  return Uncertainty{error, 1 / (share(first) + share(second))};
}

RunScatter::RunScatter(std::span<const double> values) : is_known(values.size() >= least_history) {
  if (values.size() < 2) return;
  std::vector<double> steps;
  for (std::size_t i = 1; i < values.size(); ++i) {
    steps.push_back(std::abs(std::log(values[i]) - std::log(values[i - 1])));
    if (i > 1 && (values[i] > values[i - 1]) != (values[i - 1] > values[i - 2]))
      largest_spike = std::max(largest_spike, std::min(steps[i - 1], steps[i - 2]));
  }
  const double limit = largest_noise_step * median(steps);
  std::erase_if(steps, [&](double each) { return each > limit; });

  double squares = 0;
  for (const double each : steps) squares += each * each;
  const auto count = static_cast<double>(steps.size());
  // Neighbouring steps share a run, so each is worth two thirds of an independent one.
  step = {std::sqrt(squares / count), std::max(least_history_freedom, count * 2 / 3)};
}

UnpairedFinding UnpairedTest::judge_medians(double ratio, double waiting,
                                            std::optional<Uncertainty> sampling,
                                            const RunScatter& runs) {
  const HalfWidths within = half_widths(sampling);
  const HalfWidths between = half_widths(runs);
  const double shown = std::hypot(within.shown, between.shown);
  UnpairedFinding found{
      {.ratio = ratio, .low = ratio * std::exp(-shown), .high = ratio * std::exp(shown)}};
  if (has_allowance(runs))
    found.allowance = is_unsteady_ ? allowance_on_unsteady_machine : allowance_for_few_processes;

  double noise = std::max(std::log1p(found.allowance), std::hypot(within.strict, between.strict));
  // Where a case follows the machine, twenty runs have not seen the worst of it.
  if (is_unsteady_ && runs.step && runs.step->error > std::log(least_unsteady_change))
    noise = std::max(noise, std::log1p(allowance_on_unsteady_machine));
  const double excused = has_given_margin_ ? 0 : std::log(waiting);
  if (is_changed(found, std::abs(std::log(ratio)) - excused, noise)) {
    found.verdict = ratio > 1 ? Verdict::slower : Verdict::faster;
  } else if (!has_allowance(runs) && is_within_margin(found.low) && is_within_margin(found.high)) {
    found.verdict = Verdict::same;
  }
  if (has_allowance(runs) || (!sampling && !runs.step)) found.low = found.high = no_value;
  return found;
}

// Cases that stay, and those that double, say nothing against the machine.
bool UnpairedTest::finds_machine_unsteady(std::span<const double> ratios) {
  const auto moved = std::ranges::count_if(ratios, [](double ratio) {
    const double change = std::max(ratio, 1 / ratio);
    return change > least_unsteady_change && change < most_disturbance;
  });
  is_unsteady_ = !has_given_margin_ && moved > 1 && 3 * moved > std::ssize(ratios);
  return is_unsteady_;
}

UnpairedFinding UnpairedTest::judge_processes(const ProcessComparison& processes, double slow_core,
                                              bool has_device_clock, const RunScatter& runs) {
  const HalfWidths between = half_widths(runs);
  UnpairedFinding found{{.ratio = processes.ratio,
                         .low = processes.low * std::exp(-between.shown),
                         .high = processes.high * std::exp(between.shown)}};
  const double most_chance = 1 / design_.goal(0.5);
  // Values that never differ are counts, which no machine moves.
  if (has_allowance(runs) && processes.disturbance > 1) {
    found.allowance = has_device_clock || processes.least_chance <= most_chance
                          ? allowance_for_many_processes
                          : allowance_for_few_processes;
  }

  const double of_machine = slow_core > 1 ? slow_core * most_beyond_reference_loop : 1;
  const double noise = std::max({std::log1p(found.allowance), between.strict, std::log(of_machine),
                                 std::log(std::min(processes.disturbance, most_disturbance))});
  if ((processes.is_apart || processes.chance <= most_chance) &&
      is_changed(found, std::log(processes.sure_change), noise)) {
    found.verdict = processes.ratio > 1 ? Verdict::slower : Verdict::faster;
  } else if (is_within_margin(found.low) && is_within_margin(found.high) &&
             is_within_margin(processes.median_ratio)) {
    found.verdict = Verdict::same;
  }
  return found;
}

// `change` and `noise` are sizes of log ratios.
bool UnpairedTest::is_changed(const Finding& found, double change, double noise) const {
  const double nearer_end = found.ratio > 1 ? found.low : 1 / found.high;
  return change > noise && !is_within_margin(found.ratio) && nearer_end > 1 + design_.margin / 2;
}

bool UnpairedTest::is_within_margin(double ratio) const {
  return std::abs(std::log(ratio)) <= std::log1p(design_.margin) + conversion_slack;
}

// A short history says too little to set against the allowance.
UnpairedTest::HalfWidths UnpairedTest::half_widths(const RunScatter& runs) {
  if (has_allowance(runs)) return {};
  const HalfWidths widths = half_widths(runs.step);
  return {widths.shown,
          std::max(widths.strict, std::min(runs.largest_spike, std::log(most_disturbance)))};
}

UnpairedTest::HalfWidths UnpairedTest::half_widths(std::optional<Uncertainty> uncertainty) {
  if (!uncertainty) return {};
  const double freedom = std::round(uncertainty->degrees_of_freedom);
  const auto [found, is_new] = quantiles_.try_emplace(freedom);
  HalfWidths& errors = found->second;
  if (is_new) {
    const boost::math::students_t distribution(freedom);
    const double strict_tail = design_.alpha / 2 / static_cast<double>(design_.cases);
    errors = {-boost::math::quantile(distribution, design_.alpha),
              -boost::math::quantile(distribution, strict_tail)};
  }
  return {errors.shown * uncertainty->error, errors.strict * uncertainty->error};
}

}  // namespace paceline
