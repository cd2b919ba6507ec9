#include "stats/repetition.hpp"

#include <cmath>

#include "stats/summary.hpp"

namespace paceline {
namespace {

// Leaves out values whose modified z-score (Iglewicz and Hoaglin) is beyond 3.5.
std::vector<double> without_far_values(std::vector<double> values) {
  const double centre = median(values);
  std::vector<double> distances = values;
  for (double& value : distances) value = std::abs(value - centre);
  const double reach = 3.5 / 0.6745 * median(distances);
  std::erase_if(values,
                [&](double value) { return reach > 0 && std::abs(value - centre) > reach; });
  return values;
}

double deviation_over_mean(const std::vector<double>& values) {
  const double deviation = standard_deviation(values);
  return deviation == 0 ? 0 : deviation / std::abs(mean_call(values, Better::lower));
}

}  // namespace

bool needs_another_call(const Repetition& rule, const std::vector<double>& values) {
  const auto calls = static_cast<int>(values.size());
  if (calls % rule.calls != 0) return true;
  const int rounds = calls / rule.calls;
  return rounds < rule.most_rounds &&
         deviation_over_mean(rounds == 1 ? values : without_far_values(values)) > rule.spread;
}

}  // namespace paceline
