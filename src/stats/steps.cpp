#include "stats/steps.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "stats/summary.hpp"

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

using Series = std::span<const double>;

constexpr std::size_t shortest_level = 3;

// The false-alarm rate is shared among all pairs of neighbouring stretches that could be tested: by
// how many of the pair's two outer ends lie inside the series, and then evenly.
constexpr std::array rate_by_inner_ends{0.8, 0.16, 0.04};

double allowed_chance(std::size_t length, int inner_ends) {
  const auto places = static_cast<double>(length + 1) - 2 * shortest_level;
  const std::array pairs{places, places * (places - 1), places * (places - 1) * (places - 2) / 6};
  return step_false_alarm_rate * rate_by_inner_ends.at(inner_ends) /
         std::max(pairs.at(inner_ends), 1.0);
}

// In units of the noise, and without single spikes.
std::vector<double> standardised(Series values) {
  std::vector<double> levels(values.begin(), values.end());
  const bool has_logarithms = std::ranges::min(values) > 0;
  if (has_logarithms) {
    for (double& level : levels) level = std::log(level);
  }
  std::vector<double> jumps;
  for (std::size_t i = 1; i < levels.size(); ++i)
    jumps.push_back(std::abs(levels[i] - levels[i - 1]));
  constexpr double median_normal_jump = 0.954;
  const double least_noise = has_logarithms ? 1e-4 : 1e-4 * std::ranges::max(jumps) + 1e-300;
  const double noise = std::max(median(jumps) / median_normal_jump, least_noise);

  std::vector<double> smooth(levels.size());
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const auto three =
        Series(levels).subspan(std::clamp<std::size_t>(i, 1, levels.size() - 2) - 1, 3);
    const auto [lower, upper] = std::minmax(three[0], three[1]);
    smooth[i] = std::clamp((std::clamp(three[2], lower, upper) - levels[0]) / noise, -1e8, 1e8);
  }
  return smooth;
}

struct JudgedCut {
  Step step;
  double chance;
  double weakness;  // above 1, it is no step
};

JudgedCut judge_cut(Series values, std::size_t from, std::size_t at, std::size_t to,
                    double margin) {
  const Series first = values.subspan(from, at - from);
  const Series second = values.subspan(at, to - at);
  const Step step{at, median(first), median(second)};
  const double smaller = std::min(std::abs(step.before), std::abs(step.after));
  const bool counts = std::min(first.size(), second.size()) >= shortest_level &&
                      std::abs(step.after - step.before) > margin * smaller;
  if (!counts) return {step, 1, HUGE_VAL};
  const double chance = rank_test(first, second);
  return {step, chance, chance / allowed_chance(to - from, 0)};
}

// Cuts are dropped until each divides two levels. Dropping one changes the evidence for its
// neighbours, so they wait for the next pass.
std::vector<JudgedCut> confirmed_cuts(Series values, std::vector<std::size_t> cuts, double margin) {
  for (;;) {
    std::vector<JudgedCut> judged;
    for (std::size_t i = 0; i < cuts.size(); ++i) {
      const std::size_t to = i + 1 < cuts.size() ? cuts[i + 1] : values.size();
      judged.push_back(judge_cut(values, i > 0 ? cuts[i - 1] : 0, cuts[i], to, margin));
    }
    cuts.clear();
    bool dropped_last = false;
    for (std::size_t i = 0; i < judged.size(); ++i) {
      const bool is_next_weaker =
          i + 1 < judged.size() && judged[i + 1].weakness > judged[i].weakness;
      dropped_last = judged[i].weakness > 1 && !dropped_last && !is_next_weaker;
      if (!dropped_last) cuts.push_back(judged[i].step.at);
    }
    if (cuts.size() == judged.size()) return judged;
  }
}

bool rules_out_chance(Series values, const std::vector<JudgedCut>& cuts) {
  for (std::size_t i = 0; i < cuts.size(); ++i) {
    const int inner_ends = (i > 0 ? 1 : 0) + (i + 1 < cuts.size() ? 1 : 0);
    if (cuts[i].chance <= allowed_chance(values.size(), inner_ends)) return true;
  }
  constexpr std::size_t most_tried = 16;  // each sorts the whole series
  return std::ranges::any_of(
      std::span(cuts).first(std::min(cuts.size(), most_tried)), [&](const JudgedCut& cut) {
        return rank_test(values.first(cut.step.at), values.subspan(cut.step.at)) <=
               allowed_chance(values.size(), 0);
      });
}

// Chernoff's bound on P(U ≤ pairs) for Mann and Whitney's U, whose generating function is the
// Gaussian binomial coefficient: the product of (1 - qⁿ⁺ⁱ) / (1 - qⁱ), for i up to m.
double chance_of_so_few(double pairs, std::size_t m, std::size_t n) {
  const auto log_bound = [&](double decay) {  // q = exp(-decay)
    double sum = decay * pairs;
    for (std::size_t i = 1; i <= m; ++i) {
      const auto low = static_cast<double>(i);
      const auto high = static_cast<double>(n + i);
      sum += std::log(std::expm1(-decay * high) / std::expm1(-decay * low) * low / high);
    }
    return sum;
  };
  if (pairs == 0) return std::exp(log_bound(1e3));
  // The bound is convex, and its least is above the one for a normal distribution.
  const auto product = static_cast<double>(m * n);
  double decay = (product / 2 - pairs) / (product * static_cast<double>(m + n + 1) / 12);
  double best = 0;
  for (double next = 0; decay > 0 && (next = log_bound(decay)) < best; decay *= 1.25) best = next;
  return std::exp(best);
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

double rank_test(Series first, Series second) {
  if (first.size() > second.size()) std::swap(first, second);
  std::vector<double> sorted(first.begin(), first.end());
  std::ranges::sort(sorted);
  double at_most = 0;  // a tie counts against both directions
  double at_least = 0;
  for (const double value : second) {
    const auto [from, to] = std::ranges::equal_range(sorted, value);
    at_most += static_cast<double>(to - sorted.begin());
    at_least += static_cast<double>(sorted.end() - from);
  }
  return std::min(2 * chance_of_so_few(std::min(at_most, at_least), first.size(), second.size()),
                  1.0);
}

std::vector<Step> find_steps(Series values, double margin) {
  if (values.size() < 2 * shortest_level) return {};
  const double penalty = 3 * std::log(values.size());
  const std::vector<JudgedCut> cuts =
      confirmed_cuts(values, optimal_cuts(standardised(values), penalty), margin);
  if (!rules_out_chance(values, cuts)) return {};
  std::vector<Step> steps(cuts.size());
  std::ranges::transform(cuts, steps.begin(), &JudgedCut::step);
  return steps;
}

}  // namespace paceline
