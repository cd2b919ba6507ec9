#include <cmath>
#include <set>

#include "process/files.hpp"
#include "support/temp_dir.hpp"
#include "worker/case_runner.hpp"
#include "worker/paired_fixture.hpp"

namespace paceline::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST_F(Paired, BothExecutablesMoveInMemoryBeforeEachRound) {
  add_pair("a");
  measure();
  EXPECT_EQ(std::ssize(moves), verdicts.at(0).rounds);
  EXPECT_THAT(moves, testing::Each(ElementsAre("base", "new")));
}

TEST_F(Paired, EachCaseGetsItsVerdictAndRatio) {
  add_pair("slower", 1.22);
  add_pair("faster", 0.5);
  add_pair("same");
  measure();
  EXPECT_EQ(verdicts.at(0).verdict, Verdict::slower);
  EXPECT_NEAR(verdicts.at(0).ratio, 1.22, 1e-9);
  EXPECT_DOUBLE_EQ(verdicts.at(0).base, 1e-3);
  EXPECT_DOUBLE_EQ(verdicts.at(0).next, 1.22e-3);
  EXPECT_EQ(verdicts.at(1).verdict, Verdict::faster);
  EXPECT_EQ(verdicts.at(2).verdict, Verdict::same);
  EXPECT_THAT(interim, testing::Not(IsEmpty()));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Paired, SidesShareOneCoreOnlyIfBothWereSeenToUseOneThread) {
  add_pair("both", 2);
  add_pair("one", 2);
  for (Script* script : {&base("both"), &next("both"), &base("one")}) {
    script->facts.method.is_one_thread = true;
  }
  measure();
  ASSERT_GT(trials.size(), 4);
  for (const test::Trial& trial : trials) {
    EXPECT_EQ(trial.on_one_core, trial.benchmark == "both" && !trial.options.check);
  }
}

TEST_F(Paired, ACrashInASharedProcessCostsOnlyItsCase) {
  for (const char* name : {"a", "b", "c"}) {
    add_pair(name, 2);
    base(name).facts.method.can_step = next(name).facts.method.can_step = true;
  }
  next("b").ending = Status::failed;
  next("b").last_trial = 2;
  next("b").ends_on_opening = false;
  measure();
  EXPECT_EQ(trials.at(6).options.to_come, (Strings{"a", "b", "c"}));
  EXPECT_LE(std::abs(trials.at(6).process - trials.at(11).process), 1);
  EXPECT_EQ(verdicts.at(0).verdict, Verdict::slower);
  EXPECT_EQ(verdicts.at(1).verdict, Verdict::failed);
  EXPECT_EQ(verdicts.at(2).verdict, Verdict::slower);
}

TEST_F(Paired, TwoSidesAtTheEmptyLoopFloorGetNoRatio) {
  add_pair("a", 0.5);
  base("a").facts.empty_loop_seconds = next("a").facts.empty_loop_seconds = 1e-3;
  measure();
  EXPECT_EQ(verdicts.at(0).verdict, Verdict::unresolved);
  EXPECT_TRUE(std::isnan(verdicts.at(0).ratio));
  EXPECT_EQ(verdicts.at(0).note, Doubt::of(Doubt::Code::empty_loop).text);
}

TEST_F(Paired, ARateThatDropsIsSlower) {
  add_pair("a", 0.8);
  base("a").metric = next("a").metric = {.name = "rate", .unit = "GB/s", .better = Better::higher};
  measure();
  EXPECT_EQ(verdicts.at(0).verdict, Verdict::slower);
  EXPECT_NEAR(verdicts.at(0).ratio, 1.25, 1e-9);
  EXPECT_EQ(verdicts.at(0).unit, "GB/s");
}

TEST_F(Paired, MetricsThatDoNotMatchAreRefused) {
  add_pair("unit");
  add_pair("name");
  next("unit").metric.unit = "instructions";
  next("name").metric.name = "score";
  measure();
  expect_failed(0, "s cannot be compared with instructions");
  expect_failed(1, "no metric \"score\"; it has time");
}

TEST_F(Paired, BothSidesOfEveryCaseAreCheckedOnceBeforeAnyRound) {
  add_pair("a");
  add_pair("b");
  plan.seed = 9;
  measure();
  std::set<std::string> checked;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    EXPECT_EQ(trials[i].options.check, i < 4);
    EXPECT_EQ(trials[i].options.seed, 9);
    if (i < 4) checked.insert(trials[i].program + trials[i].benchmark);
  }
  EXPECT_EQ(checked.size(), 4);
}

TEST_F(Paired, ASideThatFailsItsCheckGetsNoRounds) {
  for (const char* name : {"crash", "hang", "wrong", "half skipped", "sound"}) add_pair(name, 2);
  base("crash").ending = Status::failed;
  next("hang").ending = Status::timeout;
  next("hang").ends_on_opening = false;
  next("wrong").ending = Status::wrong;
  base("half skipped").ending = Status::skipped;
  next("half skipped").ending = Status::failed;
  measure();
  expect_failed(0, "base side failed: as scripted");
  expect_failed(1, "new side timeout");
  expect_failed(2, "new side wrong");
  expect_failed(3, "new side failed");
  for (const char* name : {"crash", "hang", "wrong"}) EXPECT_THAT(round_trials(name), IsEmpty());
  EXPECT_EQ(verdicts.at(4).verdict, Verdict::slower);
}

TEST_F(Paired, ASideThatFailsInALaterRoundGivesNoVerdictAndCostsOneCase) {
  start_slowly();
  for (const char* name : {"crash", "hang", "sound"}) add_pair(name, 2);
  base("crash").ending = Status::failed;
  base("crash").last_trial = 4;
  next("hang").ending = Status::timeout;
  next("hang").last_trial = 6;
  next("hang").ends_on_opening = false;
  measure();
  expect_failed(0, "base side failed");
  expect_failed(1, "new side timeout");
  EXPECT_EQ(verdicts.at(2).verdict, Verdict::slower);
}

TEST_F(Paired, ASideThatCannotStartFails) {
  add_pair("a");
  unstartable = "new";
  measure();
  expect_failed(0, "new side failed: cannot start new");
}

TEST_F(Paired, TheLogOfAFailureHoldsThatSidesOutput) {
  const TempDir folder;
  plan.log_folder = folder.path();
  add_pair("a");
  base("a").ending = Status::failed;
  base("a").output = "why the base side failed";
  next("a").output = "the new side's chat";
  measure();
  const std::string& note = verdicts.at(0).note;
  ASSERT_THAT(note, HasSubstr("; see "));
  EXPECT_EQ(read_file(note.substr(note.find(folder.path()))), "why the base side failed");
}

TEST_F(Paired, SkippedSidesAreListedAsSuchWithNoRatio) {
  for (const char* name : {"base", "new", "both"}) add_pair(name);
  for (Script* side : {&base("base"), &next("new"), &base("both"), &next("both")}) {
    side->ending = Status::skipped;
  }
  measure();
  EXPECT_EQ(verdicts.at(0).verdict, Verdict::added);
  EXPECT_EQ(verdicts.at(1).verdict, Verdict::removed);
  EXPECT_EQ(verdicts.at(2).verdict, Verdict::unresolved);
  for (const auto& [index, verdict] : verdicts) {
    EXPECT_THAT(verdict.note, AllOf(HasSubstr("skipped on"), HasSubstr("as scripted")));
    EXPECT_TRUE(std::isnan(verdict.ratio));
    EXPECT_EQ(verdict.rounds, 0);
  }
}

TEST_F(Paired, ZeroTimesGetNoRatio) {
  add_pair("new", 0);
  add_pair("both", 0);
  base("both").value = always(0);
  measure();
  for (const auto& [index, verdict] : verdicts) {
    EXPECT_EQ(verdict.verdict, Verdict::unresolved);
    EXPECT_EQ(verdict.note, "below the clock's resolution");
    EXPECT_TRUE(std::isnan(verdict.ratio));
  }
}

TEST_F(Paired, DoubtsAboutASideReachTheVerdictOnce) {
  add_pair("empty");
  add_pair("hot");
  base("empty").facts.empty_loop_seconds = 1e-3;
  next("hot").throttled_slices = 1000;
  measure();
  EXPECT_THAT(verdicts.at(0).note, HasSubstr("empty-loop floor"));
  EXPECT_EQ(verdicts.at(1).note, Doubt::of(Doubt::Code::throttled).text);
}

TEST_F(Paired, EveryRoundHasFreshProcessesAndOneObservation) {
  add_pair("a");
  add_pair("b");
  measure();
  std::set<int> processes;
  for (const Trial& trial : trials) EXPECT_TRUE(processes.insert(trial.process).second);
  EXPECT_EQ(std::ssize(round_trials("a")), 2 * verdicts.at(0).rounds);
}

TEST_F(Paired, SlowStartersServeAllCasesOfARoundButNeverTwoRounds) {
  start_slowly();
  for (const char* name : {"a", "b", "c"}) add_pair(name);
  measure();
  std::set<std::pair<int, std::string>> served;
  for (const Trial& trial : trials) {
    EXPECT_TRUE(served.emplace(trial.process, trial.benchmark).second);
  }
  EXPECT_EQ(started, 2 + 2 * verdicts.at(0).rounds);
}

TEST_F(Paired, OrderAndPaddingAreRandom) {
  add_endless_pair("a");
  measure();
  const std::vector<Trial> all = round_trials("a");
  ASSERT_GE(all.size(), 200);
  const double rounds = static_cast<double>(all.size()) / 2;
  int base_first = 0;
  int as_before = 0;
  std::set<std::size_t> paddings;
  for (std::size_t i = 0; i < all.size(); i += 2) {
    EXPECT_NE(all[i].program, all[i + 1].program);
    EXPECT_EQ(all[i].slices, all[i + 1].slices);
    base_first += static_cast<int>(all[i].program == "base");
    as_before += static_cast<int>(i > 0 && all[i].program == all[i - 2].program);
    paddings.insert({all[i].padding, all[i + 1].padding});
  }
  // Four standard deviations of a fair coin; strict alternation fails the second.
  EXPECT_NEAR(base_first, rounds / 2, 2 * std::sqrt(rounds));
  EXPECT_NEAR(as_before, rounds / 2, 2 * std::sqrt(rounds));
  EXPECT_GT(paddings.size(), 100);
}

TEST(PairedOrder, FollowsTheSeed) {
  const auto order = [](std::uint64_t seed) {
    PairedPlatform platform;
    platform.add_pair("a");
    platform.plan.order_seed = seed;
    platform.measure();
    std::string programs;
    for (const Trial& trial : platform.trials) programs += trial.program;
    return programs;
  };
  EXPECT_EQ(order(1), order(1));
  EXPECT_NE(order(1), order(2));
}

TEST_F(Paired, BothSidesUseOneBatchAndOneClock) {
  add_pair("a");
  base("a").facts.method = {.batch = 128, .clock = "device"};
  next("a").facts.method = {.batch = 64, .clock = "host", .takes_batch_size = false};
  measure();
  ASSERT_THAT(round_trials("a"), testing::Not(IsEmpty()));
  for (const Trial& trial : round_trials("a")) {
    EXPECT_EQ(trial.options.method.batch, 64);
    EXPECT_EQ(trial.options.method.clock, "host");
    EXPECT_FALSE(trial.options.method.takes_batch_size);
  }
}

TEST_F(Paired, LaunchGapsAreTakenFromBothSidesOrFromNeither) {
  add_pair("one");
  add_pair("both");
  base("one").facts.method.without_gaps = true;
  base("both").facts.method.without_gaps = next("both").facts.method.without_gaps = true;
  measure();
  for (const std::string name : {"one", "both"}) {
    ASSERT_THAT(round_trials(name), testing::Not(IsEmpty()));
    for (const Trial& trial : round_trials(name)) {
      EXPECT_EQ(trial.options.method.without_gaps, name == "both");
    }
  }
}

TEST_F(Paired, SidesFarApartKeepTheirOwnBatchAndDevicesTheirClock) {
  add_pair("a", 0.001);
  base("a").facts.method.batch = 1;
  next("a").facts = {.result = {.device = "GPU"}, .method = {.batch = 1000, .clock = "device"}};
  measure();
  EXPECT_EQ(verdicts.at(0).verdict, Verdict::faster);
  for (const Trial& trial : round_trials("a")) {
    EXPECT_EQ(trial.options.method.batch, trial.program == "base" ? 1 : 1000);
    EXPECT_EQ(trial.options.method.clock, trial.program == "base" ? "host" : "device");
  }
}

TEST_F(Paired, TheErrorRateIsSharedWithCasesOutsideThePlan) {
  add_pair("a", 2);
  plan.case_count = 1000;
  measure();
  EXPECT_GE(verdicts.at(0).rounds, 20);
}

TEST_F(Paired, AResumedCaseGoesOnFromItsRounds) {
  add_pair("a", 2);
  plan.pairs[0].played.assign(6, {1e-3, 2e-3, 1e-3, 2e-3, 400, true, false, 1});
  measure();
  EXPECT_EQ(verdicts.at(0).verdict, Verdict::slower);
  EXPECT_EQ(verdicts.at(0).rounds, 9);
  EXPECT_EQ(round_trials("a").size(), 2 * 3);
  EXPECT_THAT(verdicts.at(0).played, IsEmpty());
}

TEST_F(Paired, AnUnresolvedCaseKeepsEveryRoundAndReportsEachOnce) {
  add_endless_pair("a");
  plan.budget = 1;
  measure();
  std::int64_t reported = 0;
  for (const CaseVerdict& each : interim) reported += std::ssize(each.played);
  EXPECT_GT(reported, 100);
  EXPECT_EQ(reported, verdicts.at(0).rounds);
  EXPECT_EQ(std::ssize(verdicts.at(0).played), reported);
}

TEST_F(Paired, AnUnknownDirectionIsAskedFor) {
  add_pair("a", 0.5);
  base("a").metric = next("a").metric = {.name = "QPS", .unit = "", .better = Better::unknown};
  measure();
  expect_failed(0, "--metric QPS:higher");
  verdicts.clear();
  plan.metric = "QPS:Higher";
  measure();
  EXPECT_EQ(verdicts.at(0).verdict, Verdict::slower);
  EXPECT_NEAR(verdicts.at(0).ratio, 2, 1e-9);
}

TEST_F(Paired, AStepOfABisectionIsJudgedAgainstHalfTheShift) {
  add_pair("bad", 1.08);
  add_pair("good", 1.03);
  plan.shift = {.log_ratio = std::log(1.1), .commits = 16};
  measure();
  EXPECT_EQ(verdicts.at(0).verdict, Verdict::slower);
  EXPECT_EQ(verdicts.at(1).verdict, Verdict::same);
}

}  // namespace
}  // namespace paceline::test
