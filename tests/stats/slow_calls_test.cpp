// Rare slow calls, on simulated machines.
#include <gtest/gtest.h>

#include <functional>
#include <map>

#include "stats/combined_test.hpp"
#include "support/noise.hpp"

namespace paceline {
namespace {

constexpr int slow_call_tries = 1000;

using CallCost = std::function<double(Dice&)>;

CallCost slow_once_in(double calls, double factor, double typical = 1) {
  return [=](Dice& dice) {
    return typical * std::exp(0.005 * dice.normal()) * (dice.chance(1 / calls) ? factor : 1);
  };
}

CallCost never_slow() {
  return slow_once_in(1, 1);
}

// Each round is one call of each side, and there are 500 at most.
std::map<Verdict, double> verdict_shares(const CallCost& base, const CallCost& next,
                                         double margin = 0.02) {
  std::map<Verdict, double> shares;
  Dice dice(1);
  for (int attempt = 0; attempt < slow_call_tries; ++attempt) {
    CombinedTest test({.margin = margin}, Better::lower, false);
    for (int round = 0; round < 500 && !test.decided(); ++round) {
      const double before = base(dice);
      const double after = next(dice);
      test.add({before, after, before, after, 1, dice.chance(0.5)});
    }
    shares[test.finding().verdict] += 1.0 / slow_call_tries;
  }
  return shares;
}

class OneSlowCallIn : public testing::TestWithParam<int> {};

TEST_P(OneSlowCallIn, ThatDoublesTheMeanIsSlowerWithin500Calls) {
  auto shares = verdict_shares(never_slow(), slow_once_in(GetParam(), GetParam() + 1));
  EXPECT_GE(shares[Verdict::slower], 0.9);
  EXPECT_LE(shares[Verdict::same], 0.05);
}

TEST_P(OneSlowCallIn, OnBothSidesRaisesAnAlarmInAtMostOneTryOf20) {
  const CallCost both = slow_once_in(GetParam(), GetParam() + 1);
  auto shares = verdict_shares(both, both);
  EXPECT_LE(shares[Verdict::slower] + shares[Verdict::faster], 0.05);
}

INSTANTIATE_TEST_SUITE_P(Rates, OneSlowCallIn, testing::Values(10, 20, 50));

TEST(SlowCalls, AQuickerTypicalCallDoesNotHideThem) {
  auto shares = verdict_shares(never_slow(), slow_once_in(20, 25, 0.9));
  EXPECT_GE(shares[Verdict::slower], 0.95);
  EXPECT_LE(shares[Verdict::faster], 0.01);
}

TEST(SlowCalls, ThatHaveGoneAreFaster) {
  EXPECT_GE(verdict_shares(slow_once_in(20, 21), never_slow())[Verdict::faster], 0.95);
}

TEST(SlowCalls, OfARateAreItsLowValues) {
  CombinedTest test({}, Better::higher, false);
  for (int round = 1; !test.decided(); ++round) {
    const double rate = round % 10 == 0 ? 100.0 / 11 : 100;
    test.add({100, rate, 100, rate, 1, round % 2 == 0});
  }
  EXPECT_EQ(test.finding().verdict, Verdict::slower);
  EXPECT_NEAR(test.finding().ratio, 2, 1e-9);
  EXPECT_NEAR(test.next_mean(), 50, 1e-9);
}

}  // namespace
}  // namespace paceline
