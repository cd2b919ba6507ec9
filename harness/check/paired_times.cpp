#include "check/paired_times.hpp"

#include <algorithm>

namespace paceline::detail {
namespace {

// By chance, 19 of 21 pairs fall on one given side once in 10,000 times. On a busy machine pairs
// dissent by chance, so more may if the best times are twice as far apart as the margin.
constexpr long pairs_to_agree = 21;
constexpr long most_dissenting = 2;
constexpr long most_dissenting_if_far = 6;

// By chance, the 14 shortest times are all of one given side at most once in 16,000 times.
constexpr long enough_ahead = 14;

// That test goes on while a third of one side's times are ahead. The first few may all have
// stalled, so it gets a start of as many pairs as are cheap, unless they show no scatter.
constexpr long pairs_for_each_ahead = 3;
constexpr double most_pairs_of_start = 8;
constexpr double seconds_of_start = 0.05;

constexpr double costly_seconds = 1;

struct Evidence {
  long agreeing = 0;  // pairs
  long ahead = 0;     // times of the quicker side that beat the best of the slower
  bool is_far = false;
};

Evidence evidence(const std::vector<TimePair>& pairs, TimeMargin margin, double TimePair::* slower,
                  double TimePair::* quicker) {
  const double best = std::ranges::min(pairs, {}, slower).*slower;
  const TimeMargin far{2 * margin.ratio, margin.slack};
  Evidence found;
  for (const TimePair& pair : pairs) {
    found.agreeing += margin.separates(pair.*slower, pair.*quicker) ? 1 : 0;
    found.ahead += margin.separates(best, pair.*quicker) ? 1 : 0;
    found.is_far = found.is_far || far.separates(best, pair.*quicker);
  }
  return found;
}

Evidence stronger(const Evidence& one, const Evidence& other) {
  return {std::max(one.agreeing, other.agreeing), std::max(one.ahead, other.ahead),
          one.is_far || other.is_far};
}

bool are_all_close(const std::vector<TimePair>& pairs, TimeMargin margin) {
  double shortest = pairs.front().first;
  double longest = shortest;
  for (const TimePair& pair : pairs) {
    shortest = std::min({shortest, pair.first, pair.second});
    longest = std::max({longest, pair.first, pair.second});
  }
  return !margin.separates(longest, shortest);
}

}  // namespace

std::optional<bool> PairedTimes::differ(double seconds) const {
  Evidence found = evidence(pairs_, margin_, &TimePair::first, &TimePair::second);
  if (either_way_) {
    found = stronger(found, evidence(pairs_, margin_, &TimePair::second, &TimePair::first));
  }
  const long pairs = std::ssize(pairs_);
  const bool is_costly = seconds > costly_seconds;
  if (found.ahead >= enough_ahead) return true;
  if (found.is_far && is_costly && pairs >= 5 && found.agreeing == pairs) return true;

  if (pairs - found.agreeing <= (found.is_far ? most_dissenting_if_far : most_dissenting)) {
    return pairs >= pairs_to_agree ? std::optional(true) : std::nullopt;
  }
  if (are_all_close(pairs_, margin_)) return false;
  const double pair_seconds = seconds / static_cast<double>(pairs);
  const auto start =
      static_cast<long>(std::min(most_pairs_of_start, seconds_of_start / pair_seconds));
  return pairs > start + pairs_for_each_ahead * found.ahead ? std::optional(false) : std::nullopt;
}

}  // namespace paceline::detail
