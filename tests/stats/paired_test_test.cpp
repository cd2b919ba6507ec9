#include "stats/paired_test.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "support/noise.hpp"

namespace paceline {
namespace {

void add_exact(PairedTest& test, double ratio, int rounds) {
  for (int round = 0; round < rounds; ++round) test.add({std::log(ratio), round % 2 == 0});
}

Finding after_exact(TestDesign design, double ratio, int rounds) {
  PairedTest test(design);
  add_exact(test, ratio, rounds);
  return test.finding();
}

TEST(PairedTest, KnowsNothingBeforeTheFirstRound) {
  const PairedTest test({});
  EXPECT_FALSE(test.decided());
  EXPECT_EQ(test.finding().rounds, 0);
  EXPECT_TRUE(std::isnan(test.finding().ratio));
  EXPECT_TRUE(std::isnan(test.rounds_needed()));
}

TEST(PairedTest, HasARatioAtOnceAndAnIntervalFromTheSeventhRound) {
  const Finding early = after_exact({}, 1.5, 6);
  EXPECT_DOUBLE_EQ(early.ratio, 1.5);
  EXPECT_TRUE(std::isnan(early.low));
  EXPECT_TRUE(std::isnan(early.high));
  const Finding bounded = after_exact({}, 1.5, 7);
  EXPECT_NEAR(bounded.low, 1.49, 0.01);
  EXPECT_NEAR(bounded.high, 1.51, 0.01);
}

TEST(PairedTest, AClearChangeTakesExactlyTheFewestRounds) {
  EXPECT_EQ(fewest_rounds({.cases = 1}), 9);
  EXPECT_EQ(fewest_rounds({.cases = 1000}), 21);
  for (const TestDesign design : {TestDesign{0.02, 1}, {0.02, 1000}, {0, 10}}) {
    const int fewest = fewest_rounds(design);
    EXPECT_EQ(after_exact(design, 1.5, fewest - 1).verdict, Verdict::unresolved);
    EXPECT_EQ(after_exact(design, 1.5, fewest).verdict, Verdict::slower);
    EXPECT_EQ(after_exact(design, 0.5, fewest).verdict, Verdict::faster);
  }
}

TEST(PairedTest, SameTakesThirtyRounds) {
  EXPECT_EQ(after_exact({}, 1, 29).verdict, Verdict::unresolved);
  EXPECT_EQ(after_exact({}, 1, 30).verdict, Verdict::same);
}

TEST(PairedTest, ACertainChangeInsideTheMarginIsSame) {
  EXPECT_EQ(after_exact({}, 1.019, 30).verdict, Verdict::same);
  EXPECT_EQ(after_exact({}, 1.021, 30).verdict, Verdict::slower);
  EXPECT_EQ(after_exact({}, 1 / 1.019, 30).verdict, Verdict::same);
  EXPECT_EQ(after_exact({}, 1 / 1.021, 30).verdict, Verdict::faster);
}

TEST(PairedTest, WithNoMarginNothingIsSameAndAnyChangeCounts) {
  EXPECT_EQ(after_exact({.margin = 0}, 1, 200).verdict, Verdict::unresolved);
  EXPECT_EQ(after_exact({.margin = 0}, 1.001, 9).verdict, Verdict::slower);
}

TEST(PairedTest, AZeroOrInfiniteTimeEndsTheCaseWithNoVerdict) {
  for (const double ratio : {0.0, HUGE_VAL, no_value}) {
    PairedTest test({});
    add_exact(test, ratio, 1);
    EXPECT_TRUE(test.decided());
    add_exact(test, 2, 20);
    EXPECT_EQ(test.finding().verdict, Verdict::unresolved);
    EXPECT_EQ(test.finding().rounds, 21);
    EXPECT_TRUE(std::isnan(test.finding().ratio));
  }
}

TEST(PairedTest, ASlowDownInEveryFifthRoundIsUneven) {
  PairedTest test({});
  for (int round = 0; round < 100; ++round) test.add({round % 5 == 4 ? 0.3 : 0, round % 2 == 0});
  EXPECT_EQ(test.finding().verdict, Verdict::unresolved);
  EXPECT_TRUE(test.finding().uneven);
  EXPECT_TRUE(std::isnan(test.rounds_needed()));
}

TEST(PairedTest, TheIntervalFollowsARatioThatMoves) {
  NoisyMachine machine(Noise::gaussian, 3);
  PairedTest test({.margin = 0});
  for (int round = 0; round < 400; ++round) {
    test.add(machine.round(round < 40 ? 1.1 : 0.9));
    const Finding found = test.finding();
    ASSERT_FALSE(found.low > found.ratio || found.high < found.ratio) << round;
  }
  EXPECT_NEAR(test.finding().low, 0.9, 0.01);
  EXPECT_NEAR(test.finding().high, 0.9, 0.01);
  EXPECT_EQ(test.finding().verdict, Verdict::faster);
}

TEST(PairedTest, SwappingTheSidesInvertsTheFinding) {
  NoisyMachine machine(Noise::heavy_tailed, 4);
  PairedTest forward({});
  PairedTest backward({});
  while (!forward.decided()) {
    const Observation seen = machine.round(1.03);
    forward.add(seen);
    backward.add({-seen.log_ratio, !seen.base_first});
  }
  EXPECT_EQ(forward.finding().verdict, Verdict::slower);
  EXPECT_EQ(backward.finding().verdict, Verdict::faster);
  EXPECT_NEAR(forward.finding().low * backward.finding().high, 1, 1e-12);
}

TEST(PairedTest, CountsTheRoundsThatExactTimesStillNeed) {
  PairedTest changed({.cases = 1000});
  add_exact(changed, 2, 5);
  EXPECT_EQ(changed.rounds_needed(), 16);
  PairedTest unchanged({});
  add_exact(unchanged, 1, 12);
  EXPECT_EQ(unchanged.rounds_needed(), 18);
  add_exact(unchanged, 1, 18);
  EXPECT_EQ(unchanged.rounds_needed(), 0);
}

}  // namespace
}  // namespace paceline
