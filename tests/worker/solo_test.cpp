#include <gmock/gmock.h>

#include <set>

#include "process/files.hpp"
#include "support/temp_dir.hpp"
#include "worker/case_runner.hpp"
#include "worker/scripted_platform.hpp"

namespace paceline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Solo : public testing::Test, public ScriptedPlatform {
 protected:
  Solo() { add_program("program"); }

  Script& add(const std::string& name) {
    plan.tasks.push_back(task(0, name));
    return script(0, name);
  }

  // Its median never settles.
  Script& add_restless(const std::string& name) {
    Script& added = add(name);
    added.seconds_per_sample = 5e-3;
    added.value = [step = 0](const Trial&) mutable { return 1e-3 * (1 + step++ * 37 % 100); };
    return added;
  }
};

TEST_F(Solo, ASteadyCaseStopsEarlyWithItsMedianAndFacts) {
  Script& steady = add("a");
  steady.value = [step = 0](const Trial&) mutable { return ++step % 10 == 0 ? 1 : 2e-3; };
  steady.facts.result = {.device = "chip", .verified = true, .bytes = 8, .flops = 2};
  steady.facts.result.metrics = {{.name = "upload", .samples = {3, 1, 2}}};
  plan.budget = 100;
  plan.seed = 7;
  measure();

  const Result& result = results.at(0);
  EXPECT_EQ(result.id, plan.tasks[0].id);
  EXPECT_EQ(result.steady, true);
  EXPECT_EQ(result.metrics.at(0).value, 2e-3);
  EXPECT_EQ(result.metrics.at(1).value, 2);
  EXPECT_EQ(result.device, "chip");
  EXPECT_EQ(result.verified, true);
  EXPECT_EQ(result.bytes, 8);
  EXPECT_EQ(result.flops, 2);
  EXPECT_EQ(result.batch, 100);
  EXPECT_THAT(texts_of(result.doubts), IsEmpty());
  EXPECT_LT(now, 1);
  EXPECT_TRUE(trials.at(0).options.check);
  EXPECT_EQ(trials.at(0).options.seed, 7);
}

TEST_F(Solo, AResultOnTheHostsClockHasTheBestTimeOfTheReferenceLoop) {
  add("host");
  add("device").facts.method.clock = "device";
  time_reference_loop = [reading = 0]() mutable { return ++reading == 3 ? 1e-3 : 2e-3; };
  measure();
  EXPECT_EQ(results.at(0).reference_loop, 1e-3);
  EXPECT_THAT(results.at(1).reference_loop, testing::IsNan());
}

TEST_F(Solo, RestlessCasesShareTheBudgetAndSayThatTheyAreNotSteady) {
  for (const char* name : {"a", "b", "c"}) add_restless(name);
  plan.budget = 3;
  measure();
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(results.at(i).status, Status::ok);
    EXPECT_EQ(results.at(i).steady, false);
    EXPECT_NEAR(seconds_of(results.at(i).id.benchmark), 1, 0.1);
  }
}

TEST_F(Solo, WhatASteadyCaseLeavesGoesToTheOthers) {
  add("steady");
  add_restless("restless");
  plan.budget = 4;
  measure();
  EXPECT_GT(seconds_of("restless"), 3);
  EXPECT_NEAR(now, 4, 0.1);
}

TEST_F(Solo, ACaseIsStillCheckedAndMeasuredWhenAnotherHasOverdrawnTheBudget) {
  add("long").seconds_per_sample = 10;
  add("short");
  plan.budget = 1;
  measure();
  EXPECT_EQ(results.at(0).metrics.at(0).samples.size(), 1);
  EXPECT_EQ(results.at(1).metrics.at(0).value, 1e-3);
  EXPECT_EQ(results.at(1).steady, true);
  EXPECT_EQ(trials.at(1).checking_offered, 0.5);
}

TEST_F(Solo, EachCaseIsSampledInFreshProcessesThatAreSpreadOverTheRun) {
  for (const char* name : {"a", "b"}) {
    add(name).value = [](const test::Trial& trial) { return 1 + 1e-4 * trial.process; };
    script(0, name).facts.method.carry = name;
  }
  measure();
  ASSERT_EQ(trials.size(), 40);
  for (std::size_t i = 0; i < trials.size(); ++i) {
    EXPECT_EQ(trials[i].benchmark, i % 2 == 0 ? "a" : "b");
    EXPECT_EQ(trials[i].process, i);
    EXPECT_EQ(trials[i].options.check, i < 2);
    EXPECT_EQ(trials[i].options.method.carry, i < 2 ? "" : trials[i].benchmark);
    EXPECT_TRUE(trials[i].was_closed);
  }
  const Metric& time = results.at(0).metrics.at(0);
  EXPECT_THAT(time.processes, testing::AllOf(testing::SizeIs(20), testing::Each(20)));
  EXPECT_DOUBLE_EQ(time.value, 1.0019);
  EXPECT_EQ(reports.at(0).metrics.at(0).samples.size(), 20);
}

TEST_F(Solo, ACaseOnADevicesClockNeedsFewerProcesses) {
  add("a").facts.method.clock = "device";
  measure();
  EXPECT_EQ(trials.size(), 6);
}

TEST_F(Solo, ACaseThatGoesWrongInALaterProcessLosesItsTime) {
  Script& late = add("a");
  late.ending = Status::wrong;
  late.last_trial = 4;
  measure();
  EXPECT_EQ(results.at(0).status, Status::wrong);
  EXPECT_THAT(results.at(0).metrics, IsEmpty());
  EXPECT_EQ(trials.size(), 5);
}

TEST_F(Solo, SingleCallsAreSampledUntilRareSlowOnesWouldShow) {
  add("a").facts.method.batch = 1;
  measure();
  EXPECT_EQ(results.at(0).metrics.at(0).samples.size(), 500);
}

TEST_F(Solo, TheRunnersRuleCountsACommandsCallsWhateverTheyCost) {
  plan.programs[0].driver = command_driver;
  plan.repetition = {.calls = 3, .most_rounds = 4, .spread = 0.02};
  add("steady").seconds_per_sample = 100;
  add_restless("restless");
  measure();
  EXPECT_THAT(results.at(0).metrics.at(0).processes, ElementsAre(1, 1, 1));
  EXPECT_EQ(results.at(1).metrics.at(0).samples.size(), 12);
}

TEST_F(Solo, StartingProcessesCountsTowardABudget) {
  for (const char* name : {"a", "b", "c", "d"}) add_restless(name);
  seconds_per_start = 0.3;
  plan.budget = 10;
  measure();
  EXPECT_GT(now, 8);
  EXPECT_LE(now, 10);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Solo, ABudgetThatCannotBeKeptIsAnnouncedAfterTheFirstCase) {
  for (int i = 0; i < 100; ++i) add(std::to_string(i));
  seconds_per_start = 0.5;
  plan.budget = 2;
  measure();
  EXPECT_THAT(warnings, ElementsAre(testing::AllOf(HasSubstr("--budget 2 cannot be kept"),
                                                   HasSubstr("about 51 s"))));
  EXPECT_EQ(trials_before_warning, 1);
  EXPECT_NEAR(now, 51, 0.5);
}

TEST_F(Solo, ListingTheCasesCountsTowardABudget) {
  add_restless("a");
  plan.budget = 10;
  plan.listing_seconds = 4;
  measure();
  EXPECT_NEAR(now, 6, 0.1);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Solo, AForecastIncludesTheListing) {
  for (const char* name : {"a", "b", "c"}) add(name).seconds_per_sample = 3;
  plan.budget = 10;
  plan.listing_seconds = 9;
  measure();
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("about 18 s")));
  EXPECT_EQ(trials_before_warning, 1);
}

TEST_F(Solo, EachProcessIsReportedAndOnlyTheLastReportIsClosed) {
  add("steady");
  add("out of time").seconds_per_sample = 10;
  measure();
  for (const auto& [index, last] : results) {
    std::set<std::size_t> open_after;
    for (const Result& report : reports) {
      if (report.id == last.id && report.is_open)
        open_after.insert(report.metrics[0].processes.size());
    }
    EXPECT_EQ(open_after.size(), index == 0 ? 19 : 3);
    EXPECT_FALSE(last.is_open);
  }
}

TEST_F(Solo, AResumedCaseKeepsItsSamplesAndGetsTheProcessesThatItLacks) {
  const Result earlier{.metrics = {{.samples = {7, 8, 9}, .processes = {2, 1}}},
                       .doubts = {Doubt::of(Doubt::Code::throttled)},
                       .clock = "host"};
  add("quick");
  add("long").seconds_per_sample = 10;
  add("moved").facts.result.device = "another";
  for (const Task& each : plan.tasks) plan.open_results[each.id.name()] = earlier;
  measure();

  const Metric& quick = results.at(0).metrics.at(0);
  EXPECT_EQ(quick.processes.size(), 20);
  EXPECT_EQ(quick.samples.size(), 3 + 18 * 20);
  EXPECT_THAT(results.at(0).doubts, ElementsAre(Doubt::of(Doubt::Code::throttled)));
  EXPECT_THAT(results.at(1).metrics.at(0).samples, ElementsAre(7, 8, 9, 1e-3));
  EXPECT_THAT(results.at(1).metrics.at(0).processes, ElementsAre(2, 1, 1));
  EXPECT_THAT(results.at(2).metrics.at(0).samples, testing::Each(1e-3));
  EXPECT_TRUE(trials.at(0).options.check);
}

TEST_F(Solo, WithNoBudgetManyRestlessCasesShareHalfAMinute) {
  for (int i = 0; i < 100; ++i) add_restless(std::to_string(i));
  measure();
  EXPECT_NEAR(now, 30, 3);
  EXPECT_NEAR(seconds_of("99"), 0.3, 0.02);
}

TEST_F(Solo, WithNoBudgetALongCaseGetsThreeSamplesAtNoOthersCost) {
  add("long").seconds_per_sample = 10;
  add_restless("restless");
  measure();
  EXPECT_EQ(results.at(0).metrics.at(0).samples.size(), 3);
  EXPECT_NEAR(seconds_of("restless"), 1, 0.1);
}

TEST_F(Solo, OnceTakesOneSampleAndSaysSo) {
  add("a");
  plan.once = true;
  measure();
  EXPECT_TRUE(trials.at(0).options.once);
  EXPECT_EQ(results.at(0).metrics.at(0).samples.size(), 1);
  EXPECT_THAT(texts_of(results.at(0).doubts), ElementsAre(HasSubstr("--once")));
}

TEST_F(Solo, ThrottledSlicesAreTakenAgain) {
  add("a").throttled_slices = 2;
  measure();
  EXPECT_THAT(results.at(0).metrics.at(0).samples, testing::Each(1e-3));
  EXPECT_THAT(texts_of(results.at(0).doubts), IsEmpty());
}

TEST_F(Solo, LastingThrottlingGivesAFlaggedResultAfterBoundedRetries) {
  add("a").throttled_slices = 1'000'000;
  plan.budget = 1000;
  measure();
  EXPECT_DOUBLE_EQ(results.at(0).metrics.at(0).value, 1e-2);
  EXPECT_THAT(results.at(0).doubts, ElementsAre(Doubt::of(Doubt::Code::throttled)));
  EXPECT_LT(now, 2);
}

TEST_F(Solo, WaitingForACoreIsFlaggedOnceItIsMuch) {
  add("little").queued_share = 0.1;
  add("much").queued_share = 0.5;
  measure();
  EXPECT_THAT(texts_of(results.at(0).doubts), IsEmpty());
  EXPECT_THAT(results.at(1).doubts, ElementsAre(Doubt::of(Doubt::Code::crowded)));
}

TEST_F(Solo, TimesThatCannotBeTrueAreFlagged) {
  add("zero").value = always(0);
  add("coarse").facts.clock_step_seconds = 5e-4;
  add("empty").facts.empty_loop_seconds = 9e-4;
  add("too fast").facts.shortest_possible_seconds = 2e-3;
  add("sound").facts = {
      .empty_loop_seconds = 1e-4, .clock_step_seconds = 1e-6, .shortest_possible_seconds = 9e-4};
  Script& count = add("no time");
  count.metric = {.name = "misses", .unit = ""};
  count.value = always(0);
  measure();
  EXPECT_THAT(texts_of(results.at(0).doubts), ElementsAre("below the clock's resolution"));
  EXPECT_THAT(texts_of(results.at(1).doubts), ElementsAre("near the clock's resolution"));
  EXPECT_THAT(texts_of(results.at(2).doubts), ElementsAre(HasSubstr("empty-loop floor")));
  EXPECT_THAT(texts_of(results.at(3).doubts), ElementsAre(HasSubstr("above the device's peak")));
  EXPECT_THAT(texts_of(results.at(4).doubts), IsEmpty());
  EXPECT_THAT(texts_of(results.at(5).doubts), IsEmpty());
}

TEST_F(Solo, ABadEndCostsOneCaseEvenInASharedProcess) {
  plan.programs[0].slow_start = true;
  const std::array endings{Status::failed, Status::timeout, Status::wrong, Status::skipped};
  for (const Status ending : endings) {
    Script& bad = add(to_string(ending));
    bad.ending = ending;
    bad.ends_on_opening = ending != Status::timeout;
    add("sound");
  }
  measure();
  for (std::size_t i = 0; i < endings.size(); ++i) {
    EXPECT_EQ(results.at(2 * i).status, endings.at(i));
    EXPECT_EQ(results.at(2 * i).message, "as scripted");
    EXPECT_THAT(results.at(2 * i).metrics, IsEmpty());
    EXPECT_EQ(results.at(2 * i + 1).status, Status::ok);
  }
  EXPECT_EQ(results.at(4).verified, false);
  EXPECT_EQ(alive, 0);
}

TEST_F(Solo, AProgramThatCannotStartCostsOnlyItsOwnCases) {
  unstartable = "missing";
  plan.tasks.push_back(task(add_program("missing"), "a"));
  add("b");
  measure();
  EXPECT_EQ(results.at(0).message, "cannot start missing");
  EXPECT_EQ(results.at(1).status, Status::ok);
}

TEST_F(Solo, OnlyASlowStarterServesSeveralCases) {
  const std::size_t slow = add_program("slow");
  plan.programs[slow].slow_start = true;
  plan.tasks = {task(0, "a"), task(0, "b"), task(slow, "a"), task(slow, "b"), task(0, "c")};
  measure();
  EXPECT_EQ(started, 4 * 20);
  EXPECT_EQ(trials.at(2).process, trials.at(3).process);
  EXPECT_EQ(trials.at(4).program, "program");
}

TEST_F(Solo, OutputGoesToALogInsideTheFolderWhateverTheName) {
  const TempDir folder;
  plan.log_folder = folder.path();
  add("../a/'b'").output = "words";
  add("silent");
  measure();
  EXPECT_EQ(fs::path(results.at(0).log).parent_path(), folder.path());
  EXPECT_EQ(read_file(results.at(0).log), "words");
  EXPECT_EQ(results.at(1).log, "");
}

}  // namespace
}  // namespace paceline::test
