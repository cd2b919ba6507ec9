#include "worker/paired_fixture.hpp"

namespace paceline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST_F(Paired, MovingLargeExecutablesTakesAFifthOfTheBudget) {
  add_endless_pair("a");
  plan.budget = 10;
  seconds_per_move = 0.1;
  measure();
  EXPECT_NEAR(static_cast<double>(moves.size()), 20, 1);
}

TEST_F(Paired, ADecidedCaseStopsAndItsTimeGoesToTheOpenOnes) {
  add_pair("clear", 2);
  add_endless_pair("open");
  plan.budget = 4;
  measure();
  EXPECT_LT(verdicts.at(0).rounds, 15);
  EXPECT_EQ(std::ssize(round_trials("clear")), 2 * verdicts.at(0).rounds);
  EXPECT_EQ(verdicts.at(1).verdict, Verdict::unresolved);
  EXPECT_GT(verdicts.at(1).seconds, 3);
  EXPECT_NEAR(now, 4, 0.2);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Paired, AShortBudgetIsAnnouncedBeforeAnyRound) {
  add_pair("a", 2);
  base("a").seconds_per_sample = next("a").seconds_per_sample = 1;
  plan.budget = 5;
  measure();
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("a budget of 5 s cannot cover the 9 rounds")));
  EXPECT_EQ(trials_before_warning, 2);
  EXPECT_EQ(verdicts.at(0).verdict, Verdict::unresolved);
  EXPECT_GT(verdicts.at(0).seconds_needed, 0);
}

TEST_F(Paired, ABudgetThatStartingUsesUpIsAnnouncedToo) {
  add_pair("a", 2);
  seconds_per_start = 0.5;
  plan.budget = 4;
  measure();
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("cannot cover")));
}

TEST_F(Paired, TheChecksCountTowardABudgetAndAnOverrunIsAnnouncedFirst) {
  for (const char* name : {"a", "b", "c", "d"}) add_endless_pair(name);
  seconds_per_start = 5;
  plan.budget = 8;
  measure();
  ASSERT_THAT(warnings, testing::Not(IsEmpty()));
  EXPECT_THAT(warnings[0], HasSubstr("--budget 8 cannot be kept"));
  EXPECT_LT(now, 51);
}

TEST_F(Paired, ARoundThatWouldOverrunTheBudgetIsNotBegun) {
  add_endless_pair("a");
  base("a").seconds_per_sample = next("a").seconds_per_sample = 20;
  plan.budget = 170;
  measure();
  EXPECT_EQ(verdicts.at(0).rounds, 3);
  EXPECT_LE(now, 170);
}

TEST_F(Paired, TheDefaultBudgetStretchesToDecideALongCase) {
  add_pair("a", 2);
  base("a").seconds_per_sample = next("a").seconds_per_sample = 30;
  measure();
  EXPECT_EQ(verdicts.at(0).verdict, Verdict::slower);
}

TEST_F(Paired, ListingTheCasesCountsTowardABudget) {
  add_endless_pair("a");
  plan.budget = 10;
  plan.listing_seconds = 4;
  measure();
  EXPECT_NEAR(now, 6, 0.2);
  EXPECT_THAT(warnings, IsEmpty());
}

}  // namespace
}  // namespace paceline::test
