#include "analysis/best_process.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "model/result.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

struct ProcessCosts {
  std::vector<double> sorted;
  double best_sample = 0;

  double best() const { return sorted.front(); }
  double over_best(double share) const { return quantile(sorted, share) / best(); }
};

// Empty too if the counts do not account for the samples.
std::optional<ProcessCosts> process_costs(const Metric& metric, Better better, double factor) {
  ProcessCosts costs;
  std::span rest(metric.samples);
  for (const std::int64_t count : metric.processes) {
    if (count < 1 || count > std::ssize(rest)) return {};
    const double value = median(std::exchange(rest, rest.subspan(count)).first(count));
    if (!(value > 0)) return {};
    costs.sorted.push_back(as_cost(value * factor, better));
  }
  if (!rest.empty() || std::ssize(costs.sorted) < fewest_processes) return {};
  std::ranges::sort(costs.sorted);
  const auto [lowest, highest] = std::ranges::minmax(metric.samples);
  costs.best_sample = as_cost((better == Better::higher ? highest : lowest) * factor, better);
  return costs;
}

// That the best `leading` of both sides' processes are all among the first side's.
double chance_of_leading(std::size_t leading, std::size_t first, std::size_t second) {
  double chance = 1;
  for (std::size_t i = 0; i < leading; ++i)
    chance *= static_cast<double>(first - i) / static_cast<double>(first + second - i);
  return chance;
}

}  // namespace

std::optional<double> best_process(const Metric& metric, Better better) {
  const auto costs = process_costs(metric, better, 1);
  return costs ? std::optional(as_cost(costs->best(), better)) : std::nullopt;
}

std::optional<ProcessComparison> compare_processes(const Metric& base, const Metric& next,
                                                   Better better, double factor) {
  const auto before = process_costs(base, better, factor);
  const auto after = process_costs(next, better, 1);
  if (!before || !after) return {};
  const double ratio = after->best() / before->best();
  const ProcessCosts& quick = ratio > 1 ? *before : *after;
  const ProcessCosts& slow = ratio > 1 ? *after : *before;
  const std::size_t count = quick.sorted.size();
  const std::size_t leading =
      std::ranges::lower_bound(quick.sorted, slow.best()) - quick.sorted.begin();
  const double change = slow.best() / quick.best();
  return ProcessComparison{
      .base = as_cost(before->best(), better),
      .next = as_cost(after->best(), better),
      .ratio = ratio,
      .low = ratio / before->over_best(0.25),
      .high = ratio * after->over_best(0.25),
      .median_ratio = median(after->sorted) / median(before->sorted),
      .disturbance = std::max(before->over_best(0.75), after->over_best(0.75)),
      .sure_change =
          quick.best_sample > 0 ? std::min(change, slow.best_sample / quick.best_sample) : change,
      .is_apart = leading == count,
      .chance = chance_of_leading(leading, count, slow.sorted.size()),
      .least_chance = chance_of_leading(count, count, slow.sorted.size())};
}

}  // namespace paceline
