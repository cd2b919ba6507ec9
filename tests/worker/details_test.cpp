// What becomes of the harness's details in trials and in rounds.
#include "worker/paired_fixture.hpp"

namespace paceline::test {
namespace {

using testing::HasSubstr;

void give_launch_floor(Script& script, double seconds) {
  script.facts.result.footprint = 1000;
  script.facts.result.details.launch_floor = seconds;
}

Result measured_alone(const Script& script, std::optional<Result> before_resuming = {}) {
  ScriptedPlatform platform;
  platform.plan.tasks = {ScriptedPlatform::task(platform.add_program("program"), "a")};
  platform.script(0, "a") = script;
  if (before_resuming) platform.plan.open_results["a@serial"] = *before_resuming;
  platform.measure();
  return platform.results.at(0);
}

TEST(LaunchFloor, IsFlaggedWhereItIsMostOfTheTime) {
  Script script;
  give_launch_floor(script, 0.49e-3);
  EXPECT_TRUE(measured_alone(script).doubts.empty());
  give_launch_floor(script, 0.51e-3);
  const Result result = measured_alone(script);
  EXPECT_EQ(result.doubts, std::vector{Doubt::of(Doubt::Code::launch_floor)});
  EXPECT_FALSE(result.has_doubtful_time());
}

TEST(LaunchFloor, GoesByAllProcessesTogether) {
  Script script{.value = [](const Trial& trial) { return trial.process == 0 ? 1e-3 : 2e-3; }};
  give_launch_floor(script, 0.6e-3);
  EXPECT_TRUE(measured_alone(script).doubts.empty());
}

TEST(LaunchFloor, IsNoFlagForACaseThatTimesLaunches) {
  Script script;
  give_launch_floor(script, 1e-3);
  for (const std::optional<double> footprint : {std::optional<double>(), {0.0}}) {
    script.facts.result.footprint = footprint;
    EXPECT_TRUE(measured_alone(script).doubts.empty());
  }
}

TEST(Details, OutlastLaterProcessesAndTheNewestGpuReadingsCount) {
  Script script;
  script.facts.result.details = {.errors = {{"y", 2e-7, 1e-7}}, .gpu = GpuReadings{.power = 300}};
  Result earlier = measured_alone(script);
  earlier.details.gpu = {.driver = "580", .power = 100};
  const Details details = measured_alone(script, earlier).details;
  EXPECT_EQ(details.errors.at(0).rms, 1e-7);
  EXPECT_EQ(details.gpu.value().power, 300);
  EXPECT_EQ(details.gpu.value().driver, "580");
}

TEST_F(Paired, NothingIsTheSameAtTheLaunchFloorButChangesStand) {
  for (const auto& [name, ratio] : {std::pair{"equal", 1.0}, {"slow", 1.2}, {"fast", 0.8}}) {
    add_pair(name, ratio);
    give_launch_floor(base(name), 0.7e-3);
    give_launch_floor(next(name), 0.7e-3);
  }
  add_pair("long");
  give_launch_floor(base("long"), 0.1e-3);
  give_launch_floor(next("long"), 0.1e-3);
  measure();
  EXPECT_EQ(verdicts.at(0).verdict, Verdict::unresolved);
  EXPECT_TRUE(verdicts.at(0).is_at_launch_floor);
  EXPECT_THAT(verdicts.at(0).note, HasSubstr("the cost of launching"));
  EXPECT_TRUE(std::isnan(verdicts.at(0).seconds_needed));
  EXPECT_EQ(verdicts.at(1).verdict, Verdict::slower);
  EXPECT_EQ(verdicts.at(2).verdict, Verdict::faster);
  EXPECT_EQ(verdicts.at(3).verdict, Verdict::same);
  EXPECT_EQ(verdicts.at(3).note, "");
}

TEST_F(Paired, ALossOfAccuracyIsNotedAndLeavesTheVerdict) {
  add_pair("gemm", 0.5);
  base("gemm").facts.result.details.errors = {{"C", 2e-6, 4e-7, 2.5e-8}};
  next("gemm").facts.result.details.errors = {{"C", 5e-5, 1e-5, 2.5e-8}};
  measure();
  const CaseVerdict& verdict = verdicts.at(0);
  EXPECT_EQ(verdict.verdict, Verdict::faster);
  EXPECT_EQ(verdict.less_accurate.value().next, 1e-5);
  EXPECT_EQ(verdict.note, "less accurate: the rms error of C rose from 4.0e-07 to 1.0e-05");
  EXPECT_EQ(verdict.base_details.errors.at(0).largest, 2e-6);
  EXPECT_EQ(verdict.next_details.errors.at(0).largest, 5e-5);
}

}  // namespace
}  // namespace paceline::test
