#include "analysis/unpaired_test.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <utility>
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

constexpr double allowance_for_processes = 0.25;
constexpr std::size_t fewest_processes = 3;

// Empty unless there are several, and they account for the samples.
std::vector<double> process_medians(const Metric& metric) {
  std::vector<double> medians;
  std::span rest(metric.samples);
  for (const std::int64_t count : metric.processes) {
    if (count < 1 || count > std::ssize(rest)) return {};
    medians.push_back(median(std::exchange(rest, rest.subspan(count)).first(count)));
  }
  return rest.empty() && medians.size() >= fewest_processes ? medians : std::vector<double>();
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

std::optional<Uncertainty> process_uncertainty(const Metric& base, const Metric& next) {
  Metric first{.value = base.value, .samples = process_medians(base)};
  Metric second{.value = next.value, .samples = process_medians(next)};
  if (first.samples.empty()) first = second;
  if (second.samples.empty()) second = first;
  return sampling_uncertainty(first, second);
}

std::optional<Uncertainty> run_to_run_uncertainty(std::span<const double> values) {
  if (values.size() < 2) return {};
  std::vector<double> steps;
  for (std::size_t i = 1; i < values.size(); ++i) {
    steps.push_back(std::abs(std::log(values[i]) - std::log(values[i - 1])));
  }
  const double limit = largest_noise_step * median(steps);
  std::erase_if(steps, [&](double step) { return step > limit; });

  double squares = 0;
  for (const double step : steps) squares += step * step;
  const auto count = static_cast<double>(steps.size());
  // Neighbouring steps share a run, so each is worth two thirds of an independent one.
  return Uncertainty{std::sqrt(squares / count), std::max(least_history_freedom, count * 2 / 3)};
}

double Scatter::allowance() const {
  if (history >= least_history) return 0;
  if (!processes) return allowance_for_one_process;
  return processes->error > 0 ? allowance_for_processes : 0;
}

Finding UnpairedTest::judge(double ratio, const Scatter& scatter) {
  // Processes and runs show the same scatter, and samples another. A short history says too little
  // to set against the allowance.
  const bool counts_runs = scatter.history >= least_history || allowance(scatter) == 0;
  const HalfWidths within = half_widths(scatter.samples);
  const HalfWidths processes = half_widths(scatter.processes);
  const HalfWidths runs = half_widths(counts_runs ? scatter.runs : std::nullopt);
  const HalfWidths widths{std::hypot(within.shown, std::max(processes.shown, runs.shown)),
                          std::hypot(within.strict, std::max(processes.strict, runs.strict))};

  Finding found{.ratio = ratio};
  const bool is_known = scatter.processes || scatter.history >= least_history;
  if (is_known || (has_given_margin_ && (scatter.samples || scatter.runs))) {
    found.low = ratio * std::exp(-widths.shown);
    found.high = ratio * std::exp(widths.shown);
  }

  const double change = std::abs(std::log(ratio));
  const double margin = std::log1p(design_.margin) + conversion_slack;
  if (change > std::max({margin, std::log1p(allowance(scatter)), widths.strict}) &&
      change - widths.shown > std::log1p(design_.margin / 2)) {
    found.verdict = ratio > 1 ? Verdict::slower : Verdict::faster;
  } else if (change + widths.shown <= margin && (is_known || has_given_margin_)) {
    found.verdict = Verdict::same;
  }
  return found;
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
