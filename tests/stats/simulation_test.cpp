// Error rates and power on simulated machines. Each trial has its own seed.
#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "stats/bisection.hpp"
#include "stats/paired_test.hpp"
#include "stats/summary.hpp"
#include "support/noise.hpp"

namespace paceline {
namespace {

void run_until_decided(PairedTest& test, NoisyMachine& machine, double ratio, int most_rounds) {
  for (int round = 0; round < most_rounds && !test.decided(); ++round) {
    test.add(machine.round(ratio));
  }
}

class Simulation : public testing::TestWithParam<Noise> {
 protected:
  // Of 100 cases, each one of ten, at a margin of 1%.
  static int times_called(Verdict verdict, double ratio, int most_rounds) {
    int called = 0;
    for (int seed = 0; seed < 100; ++seed) {
      NoisyMachine machine(GetParam(), seed);
      PairedTest test({.margin = 0.01, .cases = 10});
      run_until_decided(test, machine, ratio, most_rounds);
      if (test.finding().verdict == verdict) ++called;
    }
    return called;
  }
};

INSTANTIATE_TEST_SUITE_P(Under, Simulation, testing::ValuesIn(all_noises),
                         testing::PrintToStringParamName());

TEST_P(Simulation, AtMostOneSuiteInTwentyHasAFalseAlarm) {
  constexpr int suites = 200;
  constexpr int cases = 4;
  int alarms = 0;
  for (int seed = 0; seed < suites; ++seed) {
    NoisyMachine machine(GetParam(), seed);
    std::vector<PairedTest> tests(cases, PairedTest({.margin = 0, .cases = cases}));
    bool alarm = false;
    for (int slot = 0; slot < 50 * cases && !alarm; ++slot) {
      PairedTest& test = tests[slot % cases];
      test.add(machine.round(1));
      alarm = test.decided();
    }
    if (alarm) ++alarms;
  }
  RecordProperty("alarms", alarms);
  EXPECT_LE(alarms, suites / 20);
}

TEST_P(Simulation, NineIntervalsInTenHoldTheTruthAfterEveryRound) {
  constexpr int trials = 200;
  constexpr double truth = 1.04;
  int missed = 0;
  for (int seed = 0; seed < trials; ++seed) {
    NoisyMachine machine(GetParam(), seed);
    PairedTest test({});
    bool miss = false;
    for (int round = 0; round < 50; ++round) {
      test.add(machine.round(truth));
      const Finding found = test.finding();
      ASSERT_FALSE(found.low > found.ratio || found.high < found.ratio);
      miss = miss || found.low > truth || found.high < truth;
    }
    ASSERT_LT(test.finding().high / test.finding().low, 1.05);
    if (miss) ++missed;
  }
  RecordProperty("missed", missed);
  EXPECT_LE(missed, trials / 10);
}

TEST_P(Simulation, FindsTwoPercentInAHundredRounds) {
  EXPECT_GE(times_called(Verdict::slower, 1.02, 100), 95);
}

TEST_P(Simulation, FindsFivePercentEitherWayInFortyRounds) {
  EXPECT_GE(times_called(Verdict::slower, 1.05, 40), 99);
  EXPECT_GE(times_called(Verdict::faster, 1 / 1.05, 40), 99);
}

TEST_P(Simulation, ProvesIdenticalSidesTheSame) {
  EXPECT_GE(times_called(Verdict::same, 1, 200), 90);
}

TEST_P(Simulation, AChangeJustBeyondTheMarginIsRarelySame) {
  EXPECT_LE(times_called(Verdict::same, 1.0101, 60), 5);
}

TEST_P(Simulation, ASlowDownInThreeRunsOfTenIsNotSame) {
  for (int seed = 0; seed < 50; ++seed) {
    NoisyMachine machine(GetParam(), seed);
    PairedTest test({});
    for (int round = 0; round < 80 && !test.decided(); ++round) {
      test.add(machine.uneven_round(1.5, 0.3));
    }
    EXPECT_NE(test.finding().verdict, Verdict::same) << "seed " << seed;
    EXPECT_NE(test.finding().verdict, Verdict::faster) << "seed " << seed;
  }
}

// The change is no larger than the noise of one slice, so that steps can go wrong.
TEST_P(Simulation, BisectBlamesTheWrongCommitAtMostOnceInTwenty) {
  constexpr std::size_t searches = 100;
  constexpr std::size_t last = 32;
  constexpr double change = 1.01;
  int wrong = 0;
  int right = 0;
  for (std::size_t seed = 0; seed < searches; ++seed) {
    NoisyMachine machine(GetParam(), seed);
    const std::size_t culprit = 1 + seed % last;
    const Bisection found = bisect_commits(last, [&](std::size_t commit) {
      ShiftTest test({std::log(change), last});
      while (!test.decided() && test.rounds() < 2000) {
        test.add(machine.round(commit >= culprit ? change : 1));
      }
      return test.judgement();
    });
    if (culprit <= found.good || culprit > found.bad) ++wrong;
    if (found.culprit() == culprit) ++right;
  }
  RecordProperty("wrong", wrong);
  EXPECT_LE(wrong, searches / 20);
  EXPECT_GE(right, 90);
}

TEST(RoundsNeeded, IsTypicallyRightWithinAFactorOfTwo) {
  for (const double ratio : {1.0, 1.02}) {
    std::vector<double> estimate_over_truth;
    for (int seed = 0; seed < 60; ++seed) {
      NoisyMachine machine(Noise::gaussian, seed, 0.025);
      PairedTest test({.margin = 0.01, .cases = 10});
      run_until_decided(test, machine, ratio, 40);
      const double estimate = test.rounds_needed();
      if (!(estimate > 0)) continue;
      run_until_decided(test, machine, ratio, 1000);
      estimate_over_truth.push_back(estimate / static_cast<double>(test.finding().rounds - 40));
    }
    EXPECT_GE(estimate_over_truth.size(), 20);
    EXPECT_NEAR(std::log2(median(estimate_over_truth)), 0, 1) << ratio;
  }
}

}  // namespace
}  // namespace paceline
