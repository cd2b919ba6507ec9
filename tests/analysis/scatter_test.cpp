// How the scatter of samples, processes and earlier runs decides a comparison of stored runs.
#include <cmath>

#include "analysis/compared.hpp"
#include "support/noise.hpp"

namespace paceline::test {
namespace {

CompareOptions with_history(const std::vector<double>& values) {
  CompareOptions options{.margin = 0.02};
  for (const double value : values) options.history.push_back(run_of({around("a", value)}));
  return options;
}

TEST(Scatter, WithNothingKnownOfTheScatterOnlyAChangeBeyondTheAllowanceIsCalled) {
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

// The first case's verdict, where each case has one value and has changed by its ratio.
CaseVerdict first_of_suite(const std::vector<double>& ratios, const CompareOptions& options = {}) {
  std::vector<Result> base;
  std::vector<Result> next;
  for (const double ratio : ratios) {
    base.push_back(valued(std::to_string(base.size()), 1));
    next.push_back(valued(std::to_string(next.size()), ratio));
  }
  return compare_runs(run_of(base), run_of(next), options).cases.front();
}

TEST(Scatter, TheAllowanceGrowsWhereManyOtherCasesHaveMovedToo) {
  EXPECT_EQ(first_of_suite({2, 1.01, 0.98, 1, 1.3, 1.04}).verdict, Verdict::slower);
  EXPECT_EQ(first_of_suite({2, 2.1, 1.9, 1, 1, 2}).verdict, Verdict::slower);
  const CaseVerdict doubted = first_of_suite({2, 1.4, 1.1, 1, 0.8, 1.04});
  EXPECT_EQ(doubted.verdict, Verdict::unresolved);
  EXPECT_EQ(doubted.allowance, 1.3);
  EXPECT_EQ(first_of_suite({2.4, 1.4, 1.1, 1, 0.8, 1.04}).verdict, Verdict::slower);
  EXPECT_EQ(first_of_suite({2, 1.4, 1.1, 1, 0.8, 1.04}, {.margin = 0.5}).verdict, Verdict::slower);
}

TEST(Scatter, OnAnUnsteadyMachineOnlyASteadyHistoryLiftsTheAllowance) {
  const auto verdict_after = [](double step) {
    CompareOptions options;
    for (int i = 0; i < 10; ++i) options.history.push_back(run_of({valued("0", 1 + i % 2 * step)}));
    return first_of_suite({2, 1.4, 1.1, 1, 0.8, 1.04}, options).verdict;
  };
  EXPECT_EQ(verdict_after(0.02), Verdict::slower);
  EXPECT_EQ(verdict_after(0.08), Verdict::unresolved);
}

Result with_cpu_time(double time, double cpu_time) {
  Result result = valued("a", time);
  result.metrics.push_back({.name = "cpu_time", .value = cpu_time});
  return result;
}

TEST(Scatter, AWaitForACoreIsNoChangeButASleepIs) {
  const CaseVerdict waited = compared(with_cpu_time(1, 1), with_cpu_time(2.5, 1.4), {});
  EXPECT_EQ(waited.verdict, Verdict::unresolved);
  EXPECT_THAT(waited.note, testing::HasSubstr("waited for a core"));
  EXPECT_EQ(compared(with_cpu_time(2.5, 1.4), with_cpu_time(1, 1), {}).verdict,
            Verdict::unresolved);
  EXPECT_EQ(compared(with_cpu_time(1, 1), with_cpu_time(2, 2), {}).verdict, Verdict::slower);
  EXPECT_EQ(compared(with_cpu_time(1, 1), with_cpu_time(4, 1), {}).verdict, Verdict::slower);
  EXPECT_EQ(compared(with_cpu_time(1, 0.01), with_cpu_time(2, 0.01), {}).verdict, Verdict::slower);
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

TEST(Scatter, ADisturbedRunRaisesNoAlarmAndHidesNoDoubling) {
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

// Every process takes `factor` times as long as at best, and the reference loop `core` times.
Result on_core(double core, double factor) {
  Result result = disturbed(0, factor);
  result.reference_loop = 1e-3 * core;
  return result;
}

TEST(Scatter, ACoreThatWasSlowInAWholeRunRaisesNoAlarm) {
  for (const CompareOptions& options : {CompareOptions{}, CompareOptions{.margin = 0.02}}) {
    const CaseVerdict slowed = compared(on_core(1, 1), on_core(1.9, 2.1), options);
    EXPECT_EQ(slowed.verdict, Verdict::unresolved);
    EXPECT_EQ(slowed.note, "the machine was 90% slower in the new run");
    EXPECT_EQ(compared(on_core(1.9, 2.1), on_core(1, 1), options).note,
              "the machine was 90% slower in the base run");
  }
}

TEST(Scatter, ASlowCoreExcusesOnlyWhatItCanCause) {
  EXPECT_EQ(compared(on_core(1, 1), on_core(1.9, 2.4), {}).verdict, Verdict::slower);
  EXPECT_EQ(compared(on_core(1, 1), on_core(1000, 3.1), {}).verdict, Verdict::slower);
  EXPECT_EQ(compared(on_core(0, 1), on_core(1, 1.3), {}).verdict, Verdict::slower);
  EXPECT_EQ(compared(on_core(1.9, 1), on_core(1, 1.3), {}).verdict, Verdict::slower);
  EXPECT_EQ(compared(on_core(1, 1), on_core(1.05, 1.21), {}).verdict, Verdict::slower);
  EXPECT_EQ(compared(disturbed(0), on_core(2, 1.5), {}).verdict, Verdict::slower);

  const auto verdict_if = [](const std::function<void(Result&)>& change_base) {
    Result base = on_core(1, 1);
    change_base(base);
    return compared(base, on_core(2, 1.5), {}).verdict;
  };
  EXPECT_EQ(verdict_if([](Result&) {}), Verdict::unresolved);
  EXPECT_EQ(verdict_if([](Result& base) { base.device = "another"; }), Verdict::slower);
  EXPECT_EQ(
      verdict_if([](Result& base) { base.metrics.push_back({.name = "cpu_time", .value = 0.01}); }),
      Verdict::slower);

  Result base = on_core(1, 1);
  Result next = on_core(2, 1.5);
  base.metrics[0].unit = next.metrics[0].unit = "B";
  EXPECT_EQ(compared(base, next, {}).verdict, Verdict::slower);
  base.metrics = in_processes({1, 1, 1}).metrics;
  next.metrics = in_processes({1, 1, 1}, 1.5).metrics;
  EXPECT_EQ(compared(base, next, {}).verdict, Verdict::slower);
}

TEST(Scatter, ATimeWithOthersWorkOnTheGpuDoesNotMakeASideSlower) {
  Result shared = disturbed(0, 100);
  shared.doubts = {Doubt::of(Doubt::Code::shared_gpu)};
  EXPECT_EQ(compared(disturbed(0), shared, {}).verdict, Verdict::unresolved);
  EXPECT_EQ(compared(shared, disturbed(0), {}).verdict, Verdict::unresolved);
  EXPECT_EQ(compared(shared, disturbed(0, 300), {}).verdict, Verdict::slower);
}

TEST(Scatter, ManyCalmProcessesHaveASmallAllowanceAndAHistoryNone) {
  EXPECT_EQ(compared(disturbed(0), disturbed(1), {}).verdict, Verdict::same);
  EXPECT_EQ(compared(disturbed(0), disturbed(0, 1.21), {}).verdict, Verdict::slower);
  EXPECT_EQ(compared(disturbed(0), disturbed(0, 1.05), {}).allowance, 0.2);
  CompareOptions options;
  for (const int count : {0, 15, 0, 15, 0}) options.history.push_back(run_of({disturbed(count)}));
  EXPECT_EQ(compared(disturbed(0), disturbed(0, 1.05), options).verdict, Verdict::slower);
}

TEST(Scatter, FewProcessesNeedALargeChangeUnlessTheyAreExactOrOnADevice) {
  Result base = in_processes({1, 1.001, 1.002});
  Result next = in_processes({1, 1.001, 1.002}, 1.3);
  EXPECT_EQ(compared(base, next, {}).allowance, 0.9);
  base.clock = next.clock = "device";
  EXPECT_EQ(compared(base, next, {}).verdict, Verdict::slower);
  EXPECT_EQ(compared(in_processes({1, 1, 1}), in_processes({1, 1, 1}, 1.03), {}).verdict,
            Verdict::slower);
}

TEST(Scatter, ASpikeInTheHistoryMayComeAgain) {
  const CompareOptions options = with_history({1, 1.001, 1.3, 1, 1.001, 1, 1.001});
  EXPECT_EQ(compared(around("a", 1), around("a", 1.25), options).verdict, Verdict::unresolved);
  EXPECT_EQ(compared(around("a", 1), around("a", 1.35), options).verdict, Verdict::slower);
}

TEST(Scatter, AHistoryDecidesSingleValuesToo) {
  CompareOptions options = with_history({1, 1.002, 0.999, 1.001, 1});
  options.margin.reset();
  EXPECT_EQ(compared(valued("a", 1), valued("a", 1.05), options).verdict, Verdict::slower);
  EXPECT_EQ(compared(valued("a", 1), valued("a", 1.001), options).verdict, Verdict::same);
  options = with_history({1, 1.2, 0.9, 1.1, 1});
  EXPECT_EQ(compared(valued("a", 1), valued("a", 1.15), options).verdict, Verdict::unresolved);
}

TEST(Scatter, SamplesGiveAnIntervalThatDecides) {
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

TEST(Scatter, MoreCasesNeedStrongerEvidenceButShowTheSameInterval) {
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

TEST(Scatter, AJumpyHistoryWidensTheInterval) {
  const CompareOptions options = with_history({1.04, 0.97, 1.05, 0.98, 1});
  const CaseVerdict found = compared(around("a", 1), around("a", 1.05), options);
  EXPECT_EQ(found.verdict, Verdict::unresolved);
  EXPECT_LT(found.low, 1);
  EXPECT_EQ(compared(around("a", 1), around("a", 1.5), options).verdict, Verdict::slower);
}

TEST(Scatter, AnOldChangeOfCodeIsNotTakenForNoise) {
  const CompareOptions options = with_history({2, 2.004, 1.998, 1.002, 0.999, 1});
  EXPECT_EQ(compared(around("a", 1), around("a", 1.05), options).verdict, Verdict::slower);
}

TEST(Scatter, TheHistoryOfAnotherBackEndDoesNotCount) {
  CompareOptions options = with_history({1.3, 0.8, 1});
  options.history[0].results[0].id.backend = options.history[1].results[0].id.backend = "omp";
  Result next = around("a", 1.05);
  next.id.backend = "omp";
  EXPECT_EQ(compared(around("a", 1), next, options).verdict, Verdict::slower);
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

TEST(Scatter, IndependentSamplesGiveTheNominalErrorRates) {
  for (const std::size_t samples : {2, 3, 10, 50}) {
    const ErrorRates rates = simulated_errors(samples, 0, 0);
    EXPECT_LE(rates.alarms, binomial_limit(0.05, 200)) << samples;
    EXPECT_LE(rates.misses, binomial_limit(0.1, 1000)) << samples;
  }
}

TEST(Scatter, OnlyAHistoryGuardsAgainstTheMachinesMood) {
  EXPECT_GT(simulated_errors(10, 0.03, 0).alarms, 0.5);
  const ErrorRates rates = simulated_errors(10, 0.03, 9);
  EXPECT_LE(rates.alarms, binomial_limit(0.05, 200));
  EXPECT_LE(rates.misses, binomial_limit(0.1, 1000));
}

}  // namespace
}  // namespace paceline::test
