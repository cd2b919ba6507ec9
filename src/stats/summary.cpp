#include "stats/summary.hpp"
#include "model/result.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace paceline {

double median(std::span<const double> samples) {
  return quantile(samples, 0.5);
}

double mean_call(std::span<const double> samples, Better better) {
  double sum = 0;
  for (const double sample : samples) sum += as_cost(sample, better);
  return as_cost(sum / static_cast<double>(samples.size()), better);
}

double standard_deviation(std::span<const double> samples) {
  const double mean = mean_call(samples, Better::lower);
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  return squares == 0 ? 0 : std::sqrt(squares / static_cast<double>(samples.size() - 1));
}

double quantile(std::span<const double> samples, double q) {
  const auto is_nan = [](double sample) { return std::isnan(sample); };
  if (samples.empty() || std::ranges::any_of(samples, is_nan)) return no_value;

  std::vector<double> values(samples.begin(), samples.end());
  const double position = std::clamp(q, 0.0, 1.0) * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
  std::nth_element(values.begin(), below, values.end());
  const double fraction = position - std::floor(position);
  if (fraction == 0) return *below;
  const double above = *std::min_element(below + 1, values.end());
  return above == *below ? above : *below + fraction * (above - *below);
}

double relative_spread(std::span<const double> samples) {
  const double centre = median(samples);
  if (samples.size() < 3 || !(centre > 0)) return no_value;
  return (quantile(samples, 0.75) - quantile(samples, 0.25)) / 2 / centre;
}

bool median_is_steady(std::span<const double> samples) {
  if (samples.size() < 10) return false;
  // The count of samples below the true median is Binomial(n, 1/2); 0.98 √n is 1.96 deviations.
  const auto count = static_cast<double>(samples.size());
  const double rank = std::floor((count + 1) / 2 - 0.98 * std::sqrt(count));
  const double tail = (rank - 1) / (count - 1);
  const double centre = median(samples);
  const double allowed = 0.01 * std::abs(centre);
  return centre - quantile(samples, tail) <= allowed &&
         quantile(samples, 1 - tail) - centre <= allowed;
}

}  // namespace paceline
