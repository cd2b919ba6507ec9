// Calls after the first are checked too, in solo runs and in rounds.
#include <gmock/gmock.h>

#include "worker/scripted_platform.hpp"

namespace paceline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class SoloChecks : public testing::Test, public ScriptedPlatform {
 protected:
  SoloChecks() { add_program("program"); }

  Script& add(const std::string& name) {
    plan.tasks.push_back(task(0, name));
    return script(0, name);
  }

  Script& add_restless(const std::string& name) {
    Script& added = add(name);
    added.value = [step = 0](const Trial&) mutable { return 1e-3 * (1 + step++ * 37 % 100); };
    added.seconds_per_sample = 5e-3;
    return added;
  }
};

TEST_F(SoloChecks, CheckingCountsTowardTheAllowanceAndTheBudget) {
  add_restless("a").checking_seconds = 0.3;
  add_restless("b");
  plan.budget = 2;
  measure();
  EXPECT_EQ(trials.at(0).checking_offered, 1);
  EXPECT_NEAR(seconds_of("a"), 0.7, 0.03);
  EXPECT_NEAR(trials.at(1).checking_offered, 1, 0.03);
}

TEST_F(SoloChecks, WithNoBudgetACaseIsCheckedAlikeWhateverRanBeforeIt) {
  add("steady");
  add_restless("restless");
  measure();
  EXPECT_EQ(trials.at(0).checking_offered, 1);
  EXPECT_EQ(trials.at(1).checking_offered, 1);
  EXPECT_NEAR(seconds_of("restless"), 2 - seconds_of("steady"), 0.03);
}

TEST_F(SoloChecks, SamplingKeepsHalfOfItsTime) {
  add_restless("restless").checking_seconds = 0.9;
  add_restless("other").checking_seconds = 0.9;
  plan.budget = 2;
  measure();
  EXPECT_NEAR(seconds_of("restless"), 0.5, 0.03);
  EXPECT_NEAR(seconds_of("other"), 0.5, 0.03);
}

TEST_F(SoloChecks, ACaseFoundWrongOnClosingGetsNoTime) {
  Script& late = add("a");
  late.facts.result = {.verified = true, .checked_calls = 40};
  late.ending = Status::wrong;
  late.ends_on_opening = false;
  late.ends_on_closing = true;
  measure();
  EXPECT_EQ(results.at(0).verified, false);
  EXPECT_EQ(results.at(0).checked_calls, 40);
  EXPECT_TRUE(results.at(0).metrics.empty());
}

TEST_F(SoloChecks, OnceStaysOneCallAndSaysSoWhereThereIsAReference) {
  add("checked").facts.result.checked_calls = 1;
  add("unchecked");
  plan.once = true;
  measure();
  EXPECT_EQ(trials.at(0).checking_offered, 0);
  EXPECT_THAT(texts_of(results.at(0).doubts), ElementsAre(HasSubstr("the first-call check only")));
  EXPECT_THAT(texts_of(results.at(1).doubts), ElementsAre(Not(HasSubstr("first-call"))));
}

TEST_F(SoloChecks, ASanitizersFindingMakesACaseWrong) {
  add("clean");
  add("faulty").output =
      "/a/k.cpp:7:3: runtime error: division by zero\n    #0 0x1 in f /a/k.cpp:7\n";
  plan.once = plan.sanitize = true;
  measure();
  EXPECT_TRUE(trials.at(0).options.sanitize);
  EXPECT_THAT(texts_of(results.at(0).doubts), ElementsAre(HasSubstr("its time means nothing")));
  EXPECT_EQ(results.at(1).status, Status::wrong);
  EXPECT_EQ(results.at(1).message, "UBSan: division by zero at k.cpp:7");
  EXPECT_TRUE(results.at(1).metrics.empty());
}

class PairedChecks : public testing::Test, public PairedPlatform {};

TEST_F(PairedChecks, BothSidesTakeTheStrongerStateAndKeepTheirOwnCarry) {
  add_pair("a", 2);
  base("a").facts.method = {.batch = 5000, .clock = "host", .carry = "of base"};
  next("a").facts.method = {.batch = 1,
                            .clock = "host",
                            .state = CallState::new_inputs,
                            .carry = "of new",
                            .holds_inputs = true};
  measure();
  ASSERT_GT(trials.size(), 2);
  for (const Trial& trial : trials) {
    if (trial.options.check) continue;
    EXPECT_EQ(trial.options.method.state, CallState::new_inputs);
    EXPECT_EQ(trial.options.method.batch, 1);
    EXPECT_EQ(trial.options.method.carry, "of " + trial.program);
    EXPECT_EQ(trial.options.method.holds_inputs, trial.program == "new");
  }
}

TEST_F(PairedChecks, SidesThatShareABatchKeepTheirOwnCarry) {
  add_pair("a", 2);
  base("a").facts.method.carry = "of base";
  next("a").facts.method = {.batch = 50, .clock = "host", .carry = "of new"};
  measure();
  EXPECT_EQ(trials.back().options.method.batch, 50);
  EXPECT_EQ(trials.back().options.method.carry, "of " + trials.back().program);
}

TEST_F(PairedChecks, EachSideIsOfferedItsShareForCheckingThoughThatOverrunsTheBudget) {
  add_pair("a", 2);
  add_pair("b", 2);
  base("a").checking_seconds = next("a").checking_seconds = 1;
  base("b").checking_seconds = next("b").checking_seconds = 1;
  plan.budget = 4;
  measure();
  for (const Trial& trial : trials) EXPECT_EQ(trial.checking_offered, trial.options.check ? 1 : 0);
  EXPECT_EQ(verdicts.at(1).verdict, Verdict::slower);
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("--budget 4 cannot be kept")));
  EXPECT_EQ(trials_before_warning, 2);
}

TEST_F(PairedChecks, EveryRoundIsClosed) {
  add_pair("a");
  measure();
  ASSERT_GT(trials.size(), 2);
  EXPECT_TRUE(std::ranges::all_of(trials, &Trial::was_closed));
}

TEST_F(PairedChecks, ARoundFoundWrongOnClosingEndsTheCaseAndShowsItsCommand) {
  add_pair("a", 0.1);
  Script& cheat = next("a");
  cheat.facts.result.command = "./new open";
  cheat.facts.result.doubts = {{"a note"}};
  cheat.ending = Status::wrong;
  cheat.last_trial = 3;
  cheat.ends_on_opening = false;
  cheat.ends_on_closing = true;
  measure();
  EXPECT_EQ(verdicts.at(0).verdict, Verdict::failed);
  EXPECT_EQ(verdicts.at(0).rounds, 2);
  EXPECT_EQ(verdicts.at(0).note, "a note\nnew side wrong: as scripted\nrepeat: ./new open");
}

}  // namespace
}  // namespace paceline::test
