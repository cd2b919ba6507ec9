#include <cmath>

#include "analysis/compared.hpp"
#include "analysis/matching.hpp"
#include "model/error.hpp"

namespace paceline::test {
namespace {

TEST(Compare, IsLabelledUnpaired) {
  const auto run = run_of({valued("a", 1)});
  const Comparison found =
      compare_runs(run, run, {.margin = 0.05, .base_label = "old", .next_label = "last"});
  EXPECT_FALSE(found.paired);
  EXPECT_EQ(found.margin, 0.05);
  EXPECT_EQ(found.base.label, "old");
  EXPECT_EQ(found.next.label, "last");
  EXPECT_THAT(found.warnings, ElementsAre());
}

TEST(Compare, ConvertsUnitsAndRoundsNothing) {
  const CaseVerdict mixed = compared(valued("a", 900, "us"), valued("a", 1.1, "ms"));
  EXPECT_NEAR(mixed.ratio, 11.0 / 9, 1e-12);
  EXPECT_NEAR(mixed.base, 0.9, 1e-12);
  EXPECT_EQ(mixed.unit, "ms");
  EXPECT_NEAR(compared(valued("a", 1.8, "ns"), valued("a", 2.2, "ns")).ratio, 11.0 / 9, 1e-12);
  EXPECT_EQ(compared(valued("a", 900, "us"), valued("a", 0.9, "ms"), {.margin = 0}).verdict,
            Verdict::same);
}

TEST(Compare, RefusesUnitsThatCannotBeConvertedAndOppositeDirections) {
  const CaseVerdict found = compared(valued("a", 1, "ms"), valued("a", 1, "instr"));
  EXPECT_EQ(found.verdict, Verdict::failed);
  EXPECT_EQ(found.note, R"("ms" cannot be converted to "instr")");
  EXPECT_THAT(found.base, IsNan());
  EXPECT_EQ(compared(valued("a", 1), valued("a", 2, "s", Better::higher)).verdict, Verdict::failed);
}

TEST(Compare, NothingIsTheSameAtTheLaunchFloorButChangesStand) {
  Result base = valued("a", 1);
  base.doubts = {Doubt::of(Doubt::Code::launch_floor)};
  const CaseVerdict equal = compared(base, valued("a", 1));
  EXPECT_EQ(equal.verdict, Verdict::unresolved);
  EXPECT_TRUE(equal.is_at_launch_floor);
  EXPECT_THAT(equal.note, HasSubstr("the cost of launching"));
  EXPECT_EQ(compared(base, valued("a", 2)).verdict, Verdict::slower);
  EXPECT_EQ(compared(base, valued("a", 0.5)).verdict, Verdict::faster);
}

TEST(Compare, ALossOfAccuracyIsNotedAndLeavesTheVerdict) {
  Result base = valued("a", 1);
  Result next = base;
  next.details.errors = {{"C", 5e-5, 1e-5, 2.5e-8}};
  EXPECT_FALSE(compared(base, next).less_accurate);
  base.details.errors = {{"C", 2e-6, 4e-7, 2.5e-8}};
  const CaseVerdict found = compared(base, next);
  EXPECT_EQ(found.verdict, Verdict::same);
  EXPECT_EQ(found.less_accurate.value().base, 4e-7);
  EXPECT_THAT(found.note, HasSubstr("from 4.0e-07 to 1.0e-05"));
}

TEST(Compare, ARateThatDropsIsSlower) {
  const CaseVerdict found =
      compared(valued("a", 10, "GB/s", Better::higher), valued("a", 8000, "MB/s", Better::higher));
  EXPECT_EQ(found.verdict, Verdict::slower);
  EXPECT_DOUBLE_EQ(found.ratio, 1.25);
}

TEST(Compare, SingleValuesGetAGivenMarginAndNoInterval) {
  EXPECT_EQ(compared(valued("a", 1), valued("a", 1.019)).verdict, Verdict::same);
  EXPECT_EQ(compared(valued("a", 1), valued("a", 0.97)).verdict, Verdict::faster);
  const CaseVerdict found = compared(around("a", 1), valued("a", 1.021));
  EXPECT_EQ(found.verdict, Verdict::slower);
  EXPECT_THAT(found.low, IsNan());
  EXPECT_THAT(found.high, IsNan());
}

TEST(Compare, AnUnknownDirectionIsAskedForUnlessTheOtherSideKnowsIt) {
  const Result base = valued("a", 2000, "", Better::unknown);
  const Result halved = valued("a", 1000, "", Better::unknown);
  EXPECT_THAT([&] { compared(base, halved); },
              testing::ThrowsMessage<UserError>(HasSubstr("--metric time:higher")));
  EXPECT_EQ(compared(base, halved, {.metric = "time:higher"}).verdict, Verdict::slower);
  EXPECT_EQ(compared(base, halved, {.metric = "time:lower"}).verdict, Verdict::faster);
  EXPECT_EQ(compared(base, valued("a", 1000, "", Better::higher)).verdict, Verdict::slower);
}

TEST(Compare, SkippedAndOneSidedCasesAreListedAndLeftOutOfTheMean) {
  const Result never = ended("never", Status::skipped, "");
  const Comparison found =
      compare_runs(run_of({valued("gone", 5), valued("both", 1), valued("off", 1), never,
                           ended("on", Status::skipped, "no GPU")}),
                   run_of({valued("both", 2), valued("fresh", 7), valued("on", 1),
                           ended("off", Status::skipped, "no GPU"), never}),
                   {});
  std::vector<std::string> lines;
  lines.reserve(found.cases.size());
  for (const CaseVerdict& each : found.cases) {
    lines.push_back(fmt::format("{} {} ({})", each.id.row(), to_string(each.verdict), each.note));
  }
  EXPECT_THAT(lines,
              ElementsAre("both slower ()", "fresh added (not in the base run)",
                          "on added (base: skipped: no GPU)", "off removed (new: skipped: no GPU)",
                          "never unresolved (base: skipped; new: skipped)",
                          "gone removed (not in the new run)"));
  EXPECT_DOUBLE_EQ(found.geomean(), 2);
  EXPECT_EQ(found.cases.back().base, 5);
}

TEST(Compare, AFailureOnEitherSideGetsNoRatio) {
  for (const Status status : {Status::wrong, Status::failed, Status::timeout}) {
    const CaseVerdict found = compared(valued("a", 1), ended("a", status, "why"));
    EXPECT_EQ(found.verdict, Verdict::failed);
    EXPECT_EQ(found.note, fmt::format("new: {}: why", to_string(status)));
    EXPECT_THAT(found.ratio, IsNan());
    EXPECT_EQ(compared(ended("a", status, ""), valued("a", 1)).verdict, Verdict::failed);
  }
}

TEST(Compare, ZeroOrNonFiniteValuesGetNoRatio) {
  for (const double value : {0.0, -1.0, HUGE_VAL, no_value}) {
    for (const CaseVerdict& found : {compared(valued("a", value), valued("a", 1)),
                                     compared(valued("a", 1), valued("a", value)),
                                     compared(valued("a", value), valued("a", value))}) {
      EXPECT_EQ(found.verdict, Verdict::unresolved);
      EXPECT_EQ(found.note, "below the clock's resolution");
      EXPECT_THAT(found.ratio, IsNan());
    }
  }
}

TEST(Compare, CasesThatOnlyAMaskTellsApartNeedTheSameSelection) {
  auto base = run_of({valued("get ***", 3), valued("get ***2", 1), valued("put", 1)});
  auto next = run_of({valued("get ***", 3), valued("put", 1)});
  EXPECT_EQ(compare_runs(base, next, {.margin = 0.02}).cases.at(0).verdict, Verdict::same);
  next.about.selection = "the second alone";
  const Comparison found = compare_runs(base, next, {.margin = 0.02});
  EXPECT_EQ(found.cases.at(0).verdict, Verdict::added);
  EXPECT_THAT(found.cases.at(0).base, IsNan());
  EXPECT_THAT(found.cases.at(0).note, HasSubstr("select the same cases"));
  EXPECT_EQ(found.cases.at(1).verdict, Verdict::same);
  EXPECT_EQ(found.cases.at(1).note, "");
}

TEST(Compare, SaysThatAMaskMayHideTwoValues) {
  for (const char* name : {"get key=***", "get [A_TOKEN]"}) {
    const CaseVerdict found = compared(valued(name, 1), valued(name, 3));
    EXPECT_EQ(found.verdict, Verdict::slower);
    EXPECT_THAT(found.note, HasSubstr("may differ between the runs"));
  }
}

TEST(Compare, AnEarlierRunWhoseMasksMayBeOthersIsNoHistory) {
  const auto base = run_of({valued("get ***", 1)});
  auto earlier = run_of({valued("get ***", 9), valued("get ***2", 1)});
  EXPECT_EQ(match_cases(base, base, {earlier}).cases.at(0).history.size(), 1);
  earlier.about.selection = "both";
  EXPECT_EQ(match_cases(base, base, {earlier}).cases.at(0).history.size(), 0);
}

TEST(Compare, FlagsAreCarriedIntoTheNote) {
  Result next = valued("a", 0.1);
  next.doubts = {{"at the empty-loop floor"}};
  EXPECT_EQ(compared(valued("a", 1), next).note, "new: at the empty-loop floor");
}

TEST(Compare, RepetitionsUnderOneNameArePooled) {
  Result next = sampled("a", {2.001, 2.002, 2.003});
  next.metrics[0].samples.push_back(no_value);
  const Comparison found =
      compare_runs(run_of({valued("a", 1), valued("a", 1002, "ms"), valued("a", 1.001)}),
                   run_of({next}), {.margin = 0.02});
  ASSERT_EQ(found.cases.size(), 1);
  EXPECT_DOUBLE_EQ(found.cases[0].ratio, 2);
  EXPECT_NEAR(found.cases[0].low, 1.995, 0.004);
}

TEST(Compare, RunsOfOneBackEndOrMachineEachMatchOnTheRest) {
  Result next = valued("a", 0.5);
  next.id.backend = "cuda";
  next.id.variant = "tuned";
  next.machine = "gpu";
  const Comparison found = compare_runs(run_of({valued("a", 1)}), run_of({next}), {});
  ASSERT_EQ(found.cases.size(), 1);
  EXPECT_EQ(found.cases[0].ratio, 0.5);
  EXPECT_EQ(found.cases[0].id, next.id);
  EXPECT_EQ(found.base.settings.at("backend"), "serial");
  EXPECT_THAT(found.warnings, ElementsAre(HasSubstr(R"(backend "serial" against "cuda")")));
}

TEST(Compare, OtherwiseParametersBackEndAndMachineAllCount) {
  auto next = run_of(std::vector<Result>(3, valued("a", 1)));
  next.results[0].id.params["n"] = 1;
  next.results[1].id.backend = "omp";
  next.results[2].machine = "phone";
  const Comparison found = compare_runs(run_of({valued("a", 1)}), next, {});
  EXPECT_EQ(found.count(Verdict::added), 3);
  EXPECT_EQ(found.count(Verdict::removed), 1);
  EXPECT_THAT(found.warnings, ElementsAre("the runs have no case in common"));
}

TEST(Compare, MetricsAreMatchedByName) {
  Result base = valued("a", 1);
  base.metrics.push_back({"memory", "B", Better::lower, 100});
  Result next = valued("a", 1);
  next.metrics.insert(next.metrics.begin(), {"memory", "B", Better::lower, 150});
  EXPECT_EQ(compared(base, next).ratio, 1.5);
  EXPECT_EQ(compared(base, next, {.metric = "time"}).ratio, 1);
  EXPECT_EQ(compared(valued("a", 2), next).ratio, 0.5);
  const CaseVerdict lacking = compared(base, valued("a", 1), {.metric = "memory"});
  EXPECT_EQ(lacking.verdict, Verdict::removed);
  EXPECT_EQ(lacking.note, R"(new: no metric "memory")");
}

TEST(Compare, AnUnknownMetricIsRefusedWithThoseThereAre) {
  EXPECT_THAT([] { compared(valued("a", 1), valued("a", 1), {.metric = "tme"}); },
              testing::ThrowsMessage<UserError>(
                  testing::StrEq(R"(no case has a metric "tme"; there are time)")));
}

TEST(Compare, WarnsOfEveryDifferenceInCircumstances) {
  auto base = run_of({valued("a", 1)});
  auto next = base;
  base.about.machines["local"].cpu = "Zen 4";
  next.about.machines["local"].cpu = "Zen 5";
  next.about.machines["local"].os = "recorded on one side only";
  base.results[0].device = "A100";
  next.results[0].device = "H100";
  base.about.toolchain = {{"cxx", "g++ 12"}, {"link", "-lm"}};
  next.about.toolchain = {{"cxx", "g++ 13"}, {"link", "-lm"}};
  next.about.environment = {{"OMP_PLACES", "cores"}};
  next.about.seed = 7;
  next.about.complete = false;
  EXPECT_THAT(compare_runs(base, next, {}).warnings,
              ElementsAre(R"(the machines differ: cpu "Zen 4" against "Zen 5")",
                          R"(the devices differ: "A100" against "H100")",
                          R"(the toolchains differ: cxx "g++ 12" against "g++ 13")",
                          R"(the environments differ: OMP_PLACES none against "cores")",
                          "the seeds differ: 1 against 7", HasSubstr("new run is incomplete")));
}

}  // namespace
}  // namespace paceline::test
