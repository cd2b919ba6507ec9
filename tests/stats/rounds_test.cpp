#include "stats/rounds.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "stats/summary.hpp"
#include "support/noise.hpp"

namespace paceline {
namespace {

TEST(Wealth, IsTheMeanOfThreeProducts) {
  Wealth wealth;
  wealth.bet(1);
  wealth.bet(-0.5);
  EXPECT_DOUBLE_EQ(wealth.value(), (1.15 * 0.925 + 1.4 * 0.8 + 1.8 * 0.6) / 3);
}

TEST(Wealth, CanLoseAFortuneThatNoDoubleHolds) {
  Wealth wealth;
  for (int bet = 0; bet < 6000; ++bet) wealth.bet(1);
  for (int bet = 0; bet < 6000; ++bet) wealth.bet(-1);
  EXPECT_NEAR(std::log(3 * wealth.value()), 6000 * std::log(1.15 * 0.85), 1e-6);
}

TEST(Rounds, TakesTheOrderEffectFromEarlierRoundsOnly) {
  Rounds rounds(0.01);
  for (const double disturbance : {3.0, 0.0, 0.0}) {
    EXPECT_DOUBLE_EQ(rounds.add({0.13 + disturbance, true}).difference, 0.13 + disturbance);
    EXPECT_DOUBLE_EQ(rounds.add({-0.07, false}).difference, -0.07);
  }
  EXPECT_NEAR(rounds.add({0.5, true}).difference, 0.4, 1e-12);
}

TEST(Rounds, ScaleIsTheMedianAbsoluteDeviationOfEarlierRounds) {
  for (const Noise noise : all_noises) {
    NoisyMachine machine(noise, 1);
    Rounds rounds(0.25);
    std::vector<double> earlier;
    while (earlier.size() < 40) {
      std::vector<double> deviations = earlier;
      for (double& each : deviations) each = std::abs(each - median(earlier));
      const double expected = earlier.size() < 3 ? 0.25 : std::max(1e-4, median(deviations));
      const Round round = rounds.add(machine.round(1));
      ASSERT_NEAR(round.scale, expected, 1e-12) << noise << " after " << earlier.size();
      earlier.push_back(round.difference);
    }
  }
}

// Every error rate follows from this: over all orders of the same slices, nobody gains.
TEST(Rounds, BetsAreExactlyFairWhateverTheNoise) {
  const std::vector<double> second_over_first{0.3, 0.01, 0.02, -0.004, 0.05, 0, 0.011, 0.012, -0.9};
  const unsigned orders = 1U << second_over_first.size();
  double total = 0;
  for (unsigned order = 0; order < orders; ++order) {
    Rounds rounds(0.01);
    for (const double each : second_over_first) {
      const bool base_first = ((order >> rounds.count()) & 1U) != 0;
      rounds.add({0.04 + (base_first ? each : -each), base_first});
    }
    total += rounds.wealth({0.04, 1}).value();
  }
  EXPECT_NEAR(total / orders, 1, 1e-9);
}

TEST(Rounds, TheBoldestClaimIsWhereWealthMeetsTheGoal) {
  NoisyMachine machine(Noise::gaussian, 2);
  Rounds rounds(0.01);
  while (rounds.count() < 50) rounds.add(machine.round(1.1));
  for (const double direction : {1.0, -1.0}) {
    const Claim claim = rounds.strongest_claim(direction, 20);
    EXPECT_GE(rounds.wealth(claim).value(), 20);
    EXPECT_LT(rounds.wealth({claim.shift + direction * 2e-5, direction}).value(), 20);
  }
}

}  // namespace
}  // namespace paceline
