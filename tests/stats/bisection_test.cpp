#include "stats/bisection.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "support/noise.hpp"

namespace paceline {
namespace {

Judgement truth_about(std::size_t commit, std::size_t culprit) {
  return commit >= culprit ? Judgement::bad : Judgement::good;
}

ShiftTest tested_exactly(ShiftDesign design, double log_ratio) {
  ShiftTest test(design);
  for (int round = 0; round < 100; ++round) test.add({log_ratio, round % 2 == 0});
  return test;
}

TEST(ShiftTest, SplitsAtHalfTheEstablishedChangeInEitherDirection) {
  for (const double change : {0.1, -0.1}) {
    EXPECT_EQ(tested_exactly({change, 16}, 0.6 * change).judgement(), Judgement::bad);
    EXPECT_EQ(tested_exactly({change, 16}, 0.4 * change).judgement(), Judgement::good);
    EXPECT_FALSE(tested_exactly({change, 16}, 0.5 * change).decided());
  }
}

// The goals are 40 and 400, as for a paired verdict on one case and on ten.
TEST(ShiftTest, ALongerHistoryNeedsMoreRounds) {
  EXPECT_EQ(tested_exactly({0.1, 2}, 0.1).rounds(), 8);
  EXPECT_EQ(tested_exactly({0.1, 1024}, 0.1).rounds(), 12);
}

TEST(ShiftTest, AZeroTimeLeavesTheCommitUnresolved) {
  const ShiftTest test = tested_exactly({0.1, 16}, -HUGE_VAL);
  EXPECT_TRUE(test.decided());
  EXPECT_EQ(test.judgement(), Judgement::unresolved);
}

TEST(Bisection, FindsEveryCulpritInLogarithmicSteps) {
  for (std::size_t last = 1; last <= 33; ++last) {
    for (std::size_t culprit = 1; culprit <= last; ++culprit) {
      int steps = 0;
      const Bisection found = bisect_commits(last, [&](std::size_t commit) {
        ++steps;
        return truth_about(commit, culprit);
      });
      ASSERT_EQ(found.culprit(), culprit);
      ASSERT_LE(steps, std::ceil(std::log2(last)));
    }
  }
}

TEST(Bisection, NarrowsAsFarAsBrokenCommitsAllowWithinTheStepsPaidFor) {
  Dice dice(5);
  for (std::size_t trial = 0; trial < 600; ++trial) {
    const std::size_t last = 2 + trial % 63;
    const auto culprit = 1 + static_cast<std::size_t>(dice.uniform() * static_cast<double>(last));
    std::set<std::size_t> broken;
    for (std::size_t commit = 1; commit < last; ++commit) {
      if (dice.chance(0.5)) broken.insert(commit);
    }
    std::set<std::size_t> asked{0, last};
    int steps = 0;
    const Bisection found = bisect_commits(last, [&](std::size_t commit) {
      EXPECT_TRUE(asked.insert(commit).second);
      if (broken.contains(commit)) return Judgement::skip;
      ++steps;
      return truth_about(commit, culprit);
    });
    ASSERT_TRUE(found.good < culprit && culprit <= found.bad);
    ASSERT_EQ(found.skipped.size(), found.bad - found.good - 1);
    ASSERT_LE(steps, 2 * std::ceil(std::log2(last)));
  }
}

TEST(Bisection, JumpsOverAStretchThatDoesNotBuild) {
  int builds = 0;
  const Bisection found = bisect_commits(1000, [&](std::size_t commit) {
    ++builds;
    return commit > 400 && commit < 600 ? Judgement::skip : truth_about(commit, 900);
  });
  EXPECT_EQ(found.culprit(), 900);
  EXPECT_LE(builds, 15);
}

TEST(Bisection, ACulpritThatDoesNotBuildLeavesARange) {
  const Bisection found = bisect_commits(20, [](std::size_t commit) {
    return commit == 7 || commit == 8 ? Judgement::skip : truth_about(commit, 8);
  });
  EXPECT_EQ(found.culprit(), std::nullopt);
  EXPECT_EQ(found.good, 6);
  EXPECT_EQ(found.bad, 9);
  EXPECT_THAT(found.skipped, testing::ElementsAre(7, 8));
}

TEST(Bisection, AnUnresolvedStepLeavesTheRemainingRange) {
  const Bisection found = bisect_commits(
      16, [](std::size_t commit) { return commit == 8 ? Judgement::good : Judgement::unresolved; });
  EXPECT_EQ(found.culprit(), std::nullopt);
  EXPECT_EQ(found.good, 8);
  EXPECT_EQ(found.bad, 16);
  EXPECT_EQ(found.unresolved, 12);
}

}  // namespace
}  // namespace paceline
