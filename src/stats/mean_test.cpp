#include "stats/mean_test.hpp"

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

// A round is an event if one side's mean is this much above the other's, and that amounts to some
// calls' worth of time.
constexpr double least_excess = 0.25;
constexpr double least_excess_calls = 4;

// An event is worth one toss of the coin, so the ten that one call in 50 gives in 500 calls are
// only just enough. The all-in strategy stakes everything on such events, and proves a change with
// six.
constexpr double huge_excess_calls = 25;
constexpr double all_in_weight = 0.75;

// A single event is one standard deviation of the differences' sum, less what jitter adds to that.
constexpr double doubting_deviations = 0.9;

}  // namespace

// The fractional stake follows the earlier events of about this size or more, so that noise which
// hits both sides costs little, and says nothing about larger events.
void MeanTest::EValue::bet(bool is_won, bool is_huge, int wins, int losses) {
  const double stake = std::max(0.0, (wins - losses + 1.0) / (wins + losses + 3.0));
  fractional *= is_won ? 1 + stake : 1 - stake;
  if (is_huge) all_in = is_won ? 2 * all_in : 0;
  best = std::max(best, all_in_weight * all_in + (1 - all_in_weight) * fractional);
}

MeanTest::MeanTest(TestDesign design)
    : design_(design), least_ratio_(1 + std::max(design.margin, least_mean_change)) {}

void MeanTest::add(MeanCosts costs) {
  const auto calls = static_cast<double>(costs.calls);
  const double difference = costs.next - costs.base;
  calls_ += costs.calls;
  base_total_ += calls * costs.base;
  next_total_ += calls * costs.next;
  squared_differences_ += std::pow(calls * difference, 2);

  // Exchanging the sides leaves these as they are, so the stakes may depend on them.
  const double excess = std::abs(difference) / std::min(costs.base, costs.next);
  if (excess >= least_excess && excess * calls >= least_excess_calls)
    bet(difference > 0, excess * calls);
}

void MeanTest::bet(bool is_slower, double excess_calls) {
  const int size = std::ilogb(excess_calls);
  Tally alike;
  for (auto each = events_.lower_bound(size - 1); each != events_.end(); ++each) {
    alike.slower += each->second.slower;
    alike.faster += each->second.faster;
  }
  const bool is_huge = excess_calls >= huge_excess_calls;
  slower_.bet(is_slower, is_huge, alike.slower, alike.faster);
  faster_.bet(!is_slower, is_huge, alike.faster, alike.slower);
  ++(is_slower ? events_[size].slower : events_[size].faster);
}

Verdict MeanTest::verdict() const {
  if (slower_.best >= design_.goal(mean_slower_share) && ratio() > least_ratio_)
    return Verdict::slower;
  if (faster_.best >= design_.goal(mean_faster_share) && ratio() < 1 / least_ratio_)
    return Verdict::faster;
  return Verdict::unresolved;
}

bool MeanTest::doubts(Verdict typical) const {
  if (calls_ == 0) return false;
  // Where the typical call is faster, the many small gains hide the few losses in the sum.
  if (typical == Verdict::faster) return ratio() > 1;
  return std::max(ratio(), 1 / ratio()) > least_ratio_ &&
         std::abs(next_total_ - base_total_) >
             doubting_deviations * std::sqrt(squared_differences_);
}

}  // namespace paceline
