#include "check/paired_times.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>

namespace paceline::detail {
namespace {

struct Outcome {
  bool differ;
  int pairs;
};

Outcome outcome(const std::function<TimePair()>& next, double pair_seconds = 1e-3,
                bool either_way = true) {
  PairedTimes times({1.1, 0}, either_way);
  for (int pairs = 1;; ++pairs) {
    times.add(next());
    if (const auto found = times.differ(pairs * pair_seconds)) return {*found, pairs};
  }
}

// Of 1,000 tries. A stalled call takes up to 80% longer.
int found_among_stalls(double ratio, double stalled_share) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> unit;
  const auto call = [&](double time) {
    return unit(random) < stalled_share ? time * (1 + 0.8 * unit(random)) : time;
  };
  int found = 0;
  for (int attempt = 0; attempt < 1000; ++attempt) {
    const Outcome each = outcome([&] { return TimePair{call(ratio), call(1)}; });
    EXPECT_LE(each.pairs, 48);
    found += each.differ ? 1 : 0;
  }
  return found;
}

TEST(PairedTimes, StallsDoNotHideADifference) {
  EXPECT_EQ(found_among_stalls(1.2, 0.2), 1000);
  EXPECT_GE(found_among_stalls(1.2, 0.4), 990);
  EXPECT_GE(found_among_stalls(1 / 1.2, 0.4), 990);
}

TEST(PairedTimes, StallsDoNotMakeADifference) {
  for (const double share : {0.0, 0.2, 0.5, 1.0}) EXPECT_EQ(found_among_stalls(1, share), 0);
}

TEST(PairedTimes, DriftNeitherHidesNorMakesADifference) {
  for (const double step : {0.8, 1.25}) {
    for (const double ratio : {1.0, 1.2}) {
      int pair = 0;
      const auto next = [&] {
        const double time = std::pow(step, ++pair);
        return TimePair{ratio * time, time};
      };
      EXPECT_EQ(outcome(next).differ, ratio > 1) << step;
    }
  }
}

TEST(PairedTimes, ASlowerSecondCallCountsOnlyIfAskedFor) {
  const auto next = [] { return TimePair{1, 2}; };
  EXPECT_TRUE(outcome(next, 1e-3, true).differ);
  EXPECT_FALSE(outcome(next, 1e-3, false).differ);
}

TEST(PairedTimes, SteadyOrCostlyPairsAreFew) {
  EXPECT_EQ(outcome([] { return TimePair{1, 1}; }).pairs, 3);
  EXPECT_EQ(outcome([] { return TimePair{1, 1}; }, 2).pairs, 3);
  EXPECT_EQ(outcome([] { return TimePair{3, 1}; }, 2).pairs, 5);
}

TEST(PairedTimes, OneStallDoesNotSettleCostlyPairs) {
  int pair = 0;
  EXPECT_TRUE(outcome([&] { return TimePair{1.4, ++pair == 1 ? 1.4 : 1}; }, 2).differ);
}

}  // namespace
}  // namespace paceline::detail
