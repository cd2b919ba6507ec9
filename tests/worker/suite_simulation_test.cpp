// Whole suites through the real scheduling, on simulated machines.
#include <gtest/gtest.h>

#include "support/noise.hpp"
#include "worker/scripted_platform.hpp"

namespace paceline::test {
namespace {

constexpr int cases_per_suite = 4;

struct SimulatedSuite {
  Noise noise;
  double ratio = 1;
  double margin = 0;
  double budget = 0;  // a start takes a second, so a case's round takes two
};

// Each process has a speed of its own, so that more samples from it do not average the noise away.
std::map<Verdict, int> verdicts_of(const SimulatedSuite& suite, std::uint64_t seed) {
  PairedPlatform platform;
  platform.plan.order_seed = seed;
  platform.plan.budget = suite.budget;
  platform.seconds_per_start = 1;
  NoisyMachine machine(suite.noise, seed + 1000);
  std::map<int, double> times;
  const auto value = [&](const Trial& trial) {
    if (!times.contains(trial.process)) {
      const bool first = times.size() % 2 == 0;
      times[trial.process] = machine.time(trial.program == "new" ? suite.ratio : 1, first);
    }
    return times[trial.process];
  };
  for (int i = 0; i < cases_per_suite; ++i) {
    const std::string name = std::to_string(i);
    platform.add_pair(name);
    platform.plan.pairs.back().margin = suite.margin;
    platform.base(name).value = platform.next(name).value = value;
  }
  platform.measure();
  std::map<Verdict, int> counts;
  for (const auto& [index, verdict] : platform.verdicts) ++counts[verdict.verdict];
  return counts;
}

class SuiteSimulation : public testing::TestWithParam<Noise> {};

TEST_P(SuiteSimulation, AtMostOneUnchangedSuiteInTwentyRaisesAnAlarm) {
  constexpr int suites = 60;
  int alarms = 0;
  for (int seed = 0; seed < suites; ++seed) {
    auto counts = verdicts_of({.noise = GetParam(), .budget = 2 * 40 * cases_per_suite}, seed);
    alarms += static_cast<int>(counts[Verdict::slower] + counts[Verdict::faster] > 0);
    EXPECT_EQ(counts[Verdict::failed], 0);
  }
  EXPECT_LE(alarms, suites / 20);
}

TEST_P(SuiteSimulation, AChangeNoLargerThanTheOrderBiasIsFound) {
  for (int seed = 0; seed < 5; ++seed) {
    EXPECT_EQ(verdicts_of({GetParam(), 1.05, 0.02, 2000}, seed)[Verdict::slower], cases_per_suite);
  }
}

TEST_P(SuiteSimulation, UnchangedCasesAreProvenTheSame) {
  int same = 0;
  for (int seed = 0; seed < 5; ++seed) {
    same += verdicts_of({GetParam(), 1, 0.02, 2000}, seed)[Verdict::same];
  }
  EXPECT_GE(same, 0.9 * 5 * cases_per_suite);
}

INSTANTIATE_TEST_SUITE_P(Machines, SuiteSimulation,
                         testing::Values(Noise::gaussian, Noise::heavy_tailed, Noise::drifting,
                                         Noise::two_state, Noise::order_bias),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace paceline::test
