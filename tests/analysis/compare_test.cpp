#include "analysis/compare.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "model/error.hpp"
#include "stats/summary.hpp"
#include "support/noise.hpp"

namespace paceline {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;

Result valued(const std::string& name, double value, const std::string& unit = "s",
              Better better = Better::lower) {
  return {.id = {name, {}, "serial"}, .metrics = {{"time", unit, better, value}}};
}

Result sampled(const std::string& name, const std::vector<double>& samples) {
  Result result = valued(name, median(samples));
  result.metrics[0].samples = samples;
  return result;
}

// Eleven samples, evenly spaced within `spread` of the value.
Result around(const std::string& name, double value, double spread = 0.002) {
  std::vector<double> samples;
  for (int step = -5; step <= 5; ++step) samples.push_back(value * (1 + spread * step / 5));
  return sampled(name, samples);
}

Result ended(const std::string& name, Status status, const std::string& message) {
  return {.id = {name, {}, "serial"}, .status = status, .message = message};
}

Run run_of(std::vector<Result> results) {
  return {.results = std::move(results)};
}

CaseVerdict compared(const Result& base, const Result& next,
                     const CompareOptions& options = {.margin = 0.02}) {
  return compare_runs(run_of({base}), run_of({next}), options).cases.at(0);
}

CompareOptions with_history(const std::vector<double>& values) {
  CompareOptions options{.margin = 0.02};
  for (const double value : values) options.history.push_back(run_of({around("a", value)}));
  return options;
}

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

TEST(Compare, WithNothingKnownOfTheScatterOnlyAChangeBeyondTheAllowanceIsCalled) {
  for (const double ratio : {1.0, 1.2, 1.89, 0.6}) {
    const CaseVerdict found = compared(around("a", 1), around("a", ratio), {});
    EXPECT_EQ(found.verdict, Verdict::unresolved);
    EXPECT_DOUBLE_EQ(found.ratio, ratio);
    EXPECT_THAT(found.low, IsNan());
    EXPECT_EQ(found.allowance, 0.9);
  }
  EXPECT_EQ(compared(valued("a", 1), valued("a", 1.91), {}).verdict, Verdict::slower);
  EXPECT_EQ(compared(valued("a", 1), valued("a", 0.52), {}).verdict, Verdict::faster);
}

// Each process has three samples, and these are their medians.
Result in_processes(const std::vector<double>& medians, double factor = 1) {
  std::vector<double> samples;
  for (const double value : medians) {
    for (const double jitter : {0.999, 1.0, 1.001}) samples.push_back(value * factor * jitter);
  }
  Result result = sampled("a", samples);
  result.metrics[0].processes.assign(medians.size(), 3);
  return result;
}

// Of 20 processes, this many take 80% longer.
Result disturbed(int count, double factor = 1) {
  std::vector<double> medians(20);
  for (int i = 0; i < 20; ++i) medians[i] = (i < count ? 1.8 : 1) * (1 + 1e-4 * (19 - i));
  return in_processes(medians, factor);
}

TEST(Compare, ADisturbedRunRaisesNoAlarmAndHidesNoDoubling) {
  const CaseVerdict unchanged = compared(disturbed(0), disturbed(17), {});
  EXPECT_EQ(unchanged.verdict, Verdict::unresolved);
  EXPECT_EQ(unchanged.statistic, Statistic::best_process);
  EXPECT_DOUBLE_EQ(unchanged.ratio, 1);
  EXPECT_DOUBLE_EQ(unchanged.next, 1);
  EXPECT_EQ(unchanged.note, "the processes of a run differ by 80%");

  const CaseVerdict doubled = compared(disturbed(17), disturbed(0, 2), {});
  EXPECT_EQ(doubled.verdict, Verdict::slower);
  EXPECT_DOUBLE_EQ(doubled.ratio, 2);
  EXPECT_EQ(compared(disturbed(17), disturbed(17, 1.5), {}).verdict, Verdict::unresolved);
}

TEST(Compare, ManyCalmProcessesHaveASmallAllowanceAndAHistoryNone) {
  EXPECT_EQ(compared(disturbed(0), disturbed(1), {}).verdict, Verdict::same);
  EXPECT_EQ(compared(disturbed(0), disturbed(0, 1.21), {}).verdict, Verdict::slower);
  EXPECT_EQ(compared(disturbed(0), disturbed(0, 1.05), {}).allowance, 0.2);
  CompareOptions options;
  for (const int count : {0, 15, 0, 15, 0}) options.history.push_back(run_of({disturbed(count)}));
  EXPECT_EQ(compared(disturbed(0), disturbed(0, 1.05), options).verdict, Verdict::slower);
}

TEST(Compare, FewProcessesNeedALargeChangeUnlessTheyAreExactOrOnADevice) {
  Result base = in_processes({1, 1.001, 1.002});
  Result next = in_processes({1, 1.001, 1.002}, 1.3);
  EXPECT_EQ(compared(base, next, {}).allowance, 0.9);
  base.clock = next.clock = "device";
  EXPECT_EQ(compared(base, next, {}).verdict, Verdict::slower);
  EXPECT_EQ(compared(in_processes({1, 1, 1}), in_processes({1, 1, 1}, 1.03), {}).verdict,
            Verdict::slower);
}

TEST(Compare, ASpikeInTheHistoryMayComeAgain) {
  const CompareOptions options = with_history({1, 1.001, 1.3, 1, 1.001, 1, 1.001});
  EXPECT_EQ(compared(around("a", 1), around("a", 1.25), options).verdict, Verdict::unresolved);
  EXPECT_EQ(compared(around("a", 1), around("a", 1.35), options).verdict, Verdict::slower);
}

TEST(Compare, AHistoryDecidesSingleValuesToo) {
  CompareOptions options = with_history({1, 1.002, 0.999, 1.001, 1});
  options.margin.reset();
  EXPECT_EQ(compared(valued("a", 1), valued("a", 1.05), options).verdict, Verdict::slower);
  EXPECT_EQ(compared(valued("a", 1), valued("a", 1.001), options).verdict, Verdict::same);
  options = with_history({1, 1.2, 0.9, 1.1, 1});
  EXPECT_EQ(compared(valued("a", 1), valued("a", 1.15), options).verdict, Verdict::unresolved);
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

// 500 calls, of which `count` take 51 times as long, at this distance from each other.
Result with_slow_calls(std::size_t count, std::size_t distance) {
  std::vector<double> samples(500, 1);
  for (std::size_t i = 0; i < count; ++i) samples[i * distance] = 51;
  return sampled("a", samples);
}

TEST(Compare, RareSlowCallsThatDoubleTheMeanAreSlower) {
  const CaseVerdict found = compared(with_slow_calls(0, 1), with_slow_calls(10, 50), {});
  EXPECT_EQ(found.verdict, Verdict::slower);
  EXPECT_EQ(found.statistic, Statistic::mean);
  EXPECT_DOUBLE_EQ(found.ratio, 2);
  EXPECT_DOUBLE_EQ(found.next, 2);
  EXPECT_EQ(found.calls, 500);
}

TEST(Compare, SlowCallsThatMayBeChanceOrTheMachinesAreNeitherSlowerNorSame) {
  Result crowded = with_slow_calls(10, 50);
  crowded.flags = {crowded_flag};
  for (const Result& next : {with_slow_calls(10, 1), with_slow_calls(2, 200), crowded}) {
    const CaseVerdict found = compared(with_slow_calls(0, 1), next);
    EXPECT_EQ(found.verdict, Verdict::unresolved);
    EXPECT_THAT(found.note, HasSubstr("rare slow calls"));
  }
  EXPECT_EQ(compared(with_slow_calls(10, 50), with_slow_calls(10, 49)).verdict, Verdict::same);
}

TEST(Compare, SamplesGiveAnIntervalThatDecides) {
  const CaseVerdict tight = compared(around("a", 1), around("a", 1.05));
  EXPECT_EQ(tight.verdict, Verdict::slower);
  // Six ranks span 0.0024, so each error is 0.0024 √11 / 12; t is 1.782 at 12 degrees of freedom.
  EXPECT_NEAR(std::log(tight.high / 1.05), 1.782 * std::sqrt(22) * 0.0002, 1e-6);
  EXPECT_NEAR(tight.low * tight.high, 1.05 * 1.05, 1e-12);
  EXPECT_EQ(compared(around("a", 1), around("a", 1.01)).verdict, Verdict::same);
  EXPECT_EQ(compared(around("a", 1, 0.2), around("a", 1.05, 0.2)).verdict, Verdict::unresolved);
  EXPECT_EQ(compared(around("a", 1, 0.2), around("a", 1, 0.2)).verdict, Verdict::unresolved);
  EXPECT_EQ(compared(around("a", 1, 0), around("a", 1.03, 0)).verdict, Verdict::slower);
}

TEST(Compare, MoreCasesNeedStrongerEvidenceButShowTheSameInterval) {
  auto base = run_of({around("a", 1, 0.03)});
  auto next = run_of({around("a", 1.05, 0.03)});
  const CaseVerdict alone = compare_runs(base, next, {.margin = 0.02}).cases[0];
  for (int other = 0; other < 100; ++other) {
    base.results.push_back(around(std::to_string(other), 1));
    next.results.push_back(base.results.back());
  }
  const CaseVerdict among_many = compare_runs(base, next, {.margin = 0.02}).cases[0];
  EXPECT_EQ(alone.verdict, Verdict::slower);
  EXPECT_EQ(among_many.verdict, Verdict::unresolved);
  EXPECT_EQ(among_many.low, alone.low);
}

TEST(Compare, AJumpyHistoryWidensTheInterval) {
  const CompareOptions options = with_history({1.04, 0.97, 1.05, 0.98, 1});
  const CaseVerdict found = compared(around("a", 1), around("a", 1.05), options);
  EXPECT_EQ(found.verdict, Verdict::unresolved);
  EXPECT_LT(found.low, 1);
  EXPECT_EQ(compared(around("a", 1), around("a", 1.5), options).verdict, Verdict::slower);
}

TEST(Compare, AnOldChangeOfCodeIsNotTakenForNoise) {
  const CompareOptions options = with_history({2, 2.004, 1.998, 1.002, 0.999, 1});
  EXPECT_EQ(compared(around("a", 1), around("a", 1.05), options).verdict, Verdict::slower);
}

TEST(Compare, TheHistoryOfAnotherBackEndDoesNotCount) {
  CompareOptions options = with_history({1.3, 0.8, 1});
  options.history[0].results[0].id.backend = options.history[1].results[0].id.backend = "omp";
  Result next = around("a", 1.05);
  next.id.backend = "omp";
  EXPECT_EQ(compared(around("a", 1), next, options).verdict, Verdict::slower);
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
  auto base = run_of({valued("get ***", 3), valued("get ***2", 1)});
  auto next = run_of({valued("get ***", 3)});
  EXPECT_EQ(compare_runs(base, next, {.margin = 0.02}).cases.at(0).verdict, Verdict::same);
  next.about.selection = "the second alone";
  const CaseVerdict found = compare_runs(base, next, {.margin = 0.02}).cases.at(0);
  EXPECT_EQ(found.verdict, Verdict::unresolved);
  EXPECT_THAT(found.ratio, IsNan());
}

TEST(Compare, FlagsAreCarriedIntoTheNote) {
  Result next = valued("a", 0.1);
  next.flags = {"at the empty-loop floor"};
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

// Five unchanged cases; each run shifts each of them by its own amount, of size `mood`.
Run simulated_run(Dice& dice, std::size_t samples, double mood) {
  Run run;
  for (const char* name : {"a", "b", "c", "d", "e"}) {
    const double level = mood * dice.normal();
    std::vector<double> times(samples);
    for (double& time : times) time = std::exp(level + 0.01 * dice.normal());
    run.results.push_back(sampled(name, times));
  }
  return run;
}

struct ErrorRates {
  double alarms = 0;  // of suites
  double misses = 0;  // of intervals
};

ErrorRates simulated_errors(std::size_t samples, double mood, int earlier_runs) {
  constexpr int suites = 200;
  Dice dice(samples);
  ErrorRates rates;
  for (int suite = 0; suite < suites; ++suite) {
    CompareOptions options{.margin = 0};
    for (int run = 0; run <= earlier_runs; ++run) {
      options.history.push_back(simulated_run(dice, samples, mood));
    }
    const Comparison found =
        compare_runs(options.history.back(), simulated_run(dice, samples, mood), options);
    if (found.count(Verdict::unresolved) < found.cases.size()) rates.alarms += 1.0 / suites;
    for (const CaseVerdict& each : found.cases) {
      if (each.low > 1 || each.high < 1) rates.misses += 0.2 / suites;
    }
  }
  return rates;
}

// Three standard deviations above what a method with exactly this error rate would show.
double binomial_limit(double rate, int trials) {
  return rate + 3 * std::sqrt(rate * (1 - rate) / trials);
}

TEST(Compare, IndependentSamplesGiveTheNominalErrorRates) {
  for (const std::size_t samples : {2, 3, 10, 50}) {
    const ErrorRates rates = simulated_errors(samples, 0, 0);
    EXPECT_LE(rates.alarms, binomial_limit(0.05, 200)) << samples;
    EXPECT_LE(rates.misses, binomial_limit(0.1, 1000)) << samples;
  }
}

TEST(Compare, OnlyAHistoryGuardsAgainstTheMachinesMood) {
  EXPECT_GT(simulated_errors(10, 0.03, 0).alarms, 0.5);
  const ErrorRates rates = simulated_errors(10, 0.03, 9);
  EXPECT_LE(rates.alarms, binomial_limit(0.05, 200));
  EXPECT_LE(rates.misses, binomial_limit(0.1, 1000));
}

}  // namespace
}  // namespace paceline
