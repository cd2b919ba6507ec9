#include "worker/paired_fixture.hpp"

namespace paceline::test {
namespace {

using testing::HasSubstr;

TEST_F(Paired, ASlowCallThatNoShortProcessReachesIsFound) {
  add_pair("a");
  base("a").facts.method.batch = next("a").facts.method.batch = 1;
  next("a").value = [](const test::Trial& trial) {
    return trial.samples % 50 == 49 ? 51e-3 : 1e-3;
  };
  measure();
  EXPECT_EQ(verdicts.at(0).verdict, Verdict::slower);
  EXPECT_EQ(verdicts.at(0).statistic, Statistic::mean);
  EXPECT_GT(verdicts.at(0).next, 1.7e-3);
  EXPECT_THAT(verdicts.at(0).note, HasSubstr("the typical call changed by +0.0%, the mean by +8"));
}

TEST_F(Paired, SlowCallsThatWaitedForACoreAreNotTheProgramsFault) {
  add_pair("a");
  for (Script* side : {&base("a"), &next("a")}) side->facts.method.batch = 1;
  next("a").value = [step = 0](const test::Trial&) mutable {
    return ++step % 10 == 0 ? 8e-3 : 1e-3;
  };
  next("a").queued_share = 1;
  measure();
  EXPECT_NE(verdicts.at(0).verdict, Verdict::slower);
}

TEST_F(Paired, SameWaitsForEnoughCallsAndSaysHowMany) {
  for (Program& program : plan.programs) program.driver = command_driver;
  add_pair("quick");
  add_pair("long");
  for (const char* name : {"quick", "long"}) {
    for (Script* side : {&base(name), &next(name)}) {
      side->facts.method.batch = 1;
      side->seconds_per_sample = name == std::string("quick") ? 3e-3 : 0.01;
    }
  }
  plan.budget = 100;
  measure();
  EXPECT_EQ(verdicts.at(0).verdict, Verdict::same);
  EXPECT_EQ(verdicts.at(0).calls, 200);
  EXPECT_EQ(verdicts.at(1).calls, 200);
}

TEST_F(Paired, WhereTheBudgetEndsFirstSameRestsOnFewerCalls) {
  for (Program& program : plan.programs) program.driver = command_driver;
  add_pair("a");
  for (Script* side : {&base("a"), &next("a")}) {
    side->facts.method.batch = 1;
    side->seconds_per_sample = 1;
  }
  plan.budget = 102;
  measure();
  EXPECT_EQ(verdicts.at(0).verdict, Verdict::same);
  EXPECT_EQ(verdicts.at(0).calls, 50);
}

}  // namespace
}  // namespace paceline::test
