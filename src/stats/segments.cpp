#include "stats/segments.hpp"

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

// For levels from `low` to `high`, it is best to let the last piece start at `start`. That costs
// `least` + (its length) · (level - `mean`)².
struct LevelRange {
  double low;
  double high;
  std::size_t start;
  double least;
  double mean = 0;
};

// Hands the levels that cost more than `limit` to a piece that starts at `next`.
void cap_costs(const std::vector<LevelRange>& ranges, double limit, std::size_t next,
               std::vector<LevelRange>& capped) {
  capped.clear();
  const auto hand_over = [&](double low, double high) {
    if (low >= high) return;
    if (capped.empty() || capped.back().start != next) capped.push_back({low, high, next, limit});
    capped.back().high = high;
  };
  for (const LevelRange& range : ranges) {
    const auto length = static_cast<double>(next - range.start);
    const double reach = std::sqrt(std::max(limit - range.least, 0.0) / length);
    const double low = std::clamp(range.mean - reach, range.low, range.high);
    const double high = std::clamp(range.mean + reach, range.low, range.high);
    hand_over(range.low, low);
    if (low < high) capped.push_back({low, high, range.start, range.least, range.mean});
    hand_over(high, range.high);
  }
}

}  // namespace

std::vector<std::size_t> optimal_cuts(std::span<const double> values, double penalty) {
  std::vector<LevelRange> ranges{{-HUGE_VAL, HUGE_VAL, 0, 0}};
  std::vector<LevelRange> capped;
  std::vector<std::size_t> last_start(values.size() + 1);
  for (std::size_t end = 1; end <= values.size(); ++end) {
    for (LevelRange& range : ranges) {
      const double error = values[end - 1] - range.mean;
      range.mean += error / static_cast<double>(end - range.start);
      range.least += error * (values[end - 1] - range.mean);
    }
    const LevelRange best = std::ranges::min(ranges, {}, &LevelRange::least);
    last_start[end] = best.start;
    cap_costs(ranges, best.least + penalty, end, capped);
    ranges.swap(capped);
  }
  std::vector<std::size_t> cuts;
  for (std::size_t at = last_start.back(); at > 0; at = last_start[at]) cuts.push_back(at);
  std::ranges::reverse(cuts);
  return cuts;
}

}  // namespace paceline
