#include "stats/cost_line.hpp"

#include <cmath>
#include <numeric>
#include <set>
#include <vector>

#include "stats/summary.hpp"

namespace paceline {
namespace {

constexpr double coarse_step = 1.02;
constexpr double fine_step = 1.0002;
constexpr double knee_reach = 100;  // beyond the sizes, so that either cost can all but vanish

// seconds = slope · (knee + size)
struct KneeFit {
  double knee = 0;
  double slope = 0;
  std::vector<double> errors;  // absolute, of each point's logarithm

  double total_error() const { return std::reduce(errors.begin(), errors.end()); }
};

KneeFit fit_with_knee(std::span<const CostPoint> points, double knee) {
  std::vector<double> logs;
  for (const CostPoint& point : points)
    logs.push_back(std::log(point.seconds / (knee + point.size)));
  const double log_slope = median(logs);
  for (double& each : logs) each = std::abs(each - log_slope);
  return {knee, std::exp(log_slope), std::move(logs)};
}

KneeFit best_fit(std::span<const CostPoint> points, double least, double most, double step) {
  KneeFit best = fit_with_knee(points, least);
  for (double knee = least; knee < most;) {
    knee *= step;
    KneeFit fit = fit_with_knee(points, knee);
    if (fit.total_error() < best.total_error()) best = std::move(fit);
  }
  return best;
}

}  // namespace

std::optional<double> CostLine::knee() const {
  if (!fixed || !slope) return std::nullopt;
  return *fixed / *slope;
}

std::optional<CostLine> fit_cost_line(std::span<const CostPoint> points) {
  std::vector<CostPoint> usable;
  std::set<double> sizes;
  for (const CostPoint& point : points) {
    const bool is_finite = std::isfinite(point.size) && std::isfinite(point.seconds);
    if (!is_finite || point.size <= 0 || point.seconds <= 0) continue;
    usable.push_back(point);
    sizes.insert(point.size);
  }
  if (sizes.size() < 3) return std::nullopt;

  const double smallest = *sizes.begin();
  const double largest = *sizes.rbegin();
  const double rough =
      best_fit(usable, smallest / knee_reach, largest * knee_reach, coarse_step).knee;
  const KneeFit best = best_fit(usable, rough / coarse_step, rough * coarse_step, fine_step);

  CostLine line{.misfit = std::expm1(median(best.errors))};
  if (best.knee > smallest) line.fixed = best.slope * best.knee;
  if (best.knee < largest) line.slope = best.slope;
  return line;
}

}  // namespace paceline
