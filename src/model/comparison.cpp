#include "model/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace paceline {

void CaseVerdict::withhold_same() {
  if (verdict != Verdict::same) return;
  verdict = Verdict::unresolved;
  is_at_launch_floor = true;
}

double Comparison::geomean() const {
  double log_sum = 0;
  int counted = 0;
  for (const CaseVerdict& each : cases) {
    if (!is_measurable(each.ratio)) continue;
    log_sum += std::log(each.ratio);
    ++counted;
  }
  return counted == 0 ? no_value : std::exp(log_sum / counted);
}

std::size_t Comparison::count(Verdict verdict) const {
  return std::ranges::count(cases, verdict, &CaseVerdict::verdict);
}

std::size_t Comparison::count_less_accurate() const {
  return std::ranges::count_if(
      cases, [](const CaseVerdict& each) { return each.less_accurate.has_value(); });
}

std::vector<const Run*> runs_among(const std::vector<Record>& records) {
  std::vector<const Run*> runs;
  for (const Record& record : records) {
    if (const Run* run = std::get_if<Run>(&record)) runs.push_back(run);
  }
  return runs;
}

std::string slow_calls_note(double median_ratio, double mean_ratio) {
  return fmt::format("rare slow calls: the typical call changed by {:+.1f}%, the mean by {:+.0f}%",
                     100 * (median_ratio - 1), 100 * (mean_ratio - 1));
}

}  // namespace paceline
