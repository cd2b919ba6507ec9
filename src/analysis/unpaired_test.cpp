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

Finding UnpairedTest::judge(double ratio, std::optional<Uncertainty> sampling,
                            std::optional<Uncertainty> run_to_run) {
  Finding found{.ratio = ratio};
  HalfWidths widths;
  if (sampling) {
    const HalfWidths within = half_widths(*sampling);
    const HalfWidths between = run_to_run ? half_widths(*run_to_run) : HalfWidths{};
    widths = {std::hypot(within.shown, between.shown), std::hypot(within.strict, between.strict)};
    found.low = ratio * std::exp(-widths.shown);
    found.high = ratio * std::exp(widths.shown);
  }

  const double change = std::abs(std::log(ratio));
  const double margin = std::log1p(design_.margin) + conversion_slack;
  if (change > margin && change > widths.strict &&
      change - widths.shown > std::log1p(design_.margin / 2)) {
    found.verdict = ratio > 1 ? Verdict::slower : Verdict::faster;
  } else if (change + widths.shown <= margin) {
    found.verdict = Verdict::same;
  }
  return found;
}

UnpairedTest::HalfWidths UnpairedTest::half_widths(Uncertainty uncertainty) {
  const double freedom = std::round(uncertainty.degrees_of_freedom);
  const auto [found, is_new] = quantiles_.try_emplace(freedom);
  HalfWidths& errors = found->second;
  if (is_new) {
    const boost::math::students_t distribution(freedom);
    const double strict_tail = design_.alpha / 2 / static_cast<double>(design_.cases);
    errors = {-boost::math::quantile(distribution, design_.alpha),
              -boost::math::quantile(distribution, strict_tail)};
  }
  return {errors.shown * uncertainty.error, errors.strict * uncertainty.error};
}

}  // namespace paceline
