#include <gmock/gmock.h>

#include "backends/cuda/peaks.hpp"
#include "fake_device.hpp"
#include "meters/activity.hpp"
#include "meters/cupti.hpp"
#include "meters/energy.hpp"
#include "meters/own_symbol.hpp"

extern "C" int unexported_function() {
  return 7;
}

namespace paceline::detail {
namespace {

KernelFacts kernel_of(const char* name, long threads) {
  return {.name = name, .threads = threads};
}

TEST(Activity, AKernelIsListedOnceForEachSizeOfBlock) {
  const CallProfile profile = profile_of({{30, 40, 4, 1, kernel_of("a", 32)},
                                          {0, 5, 1, 1, std::nullopt},
                                          {10, 20, 2, 1, kernel_of("a", 32)},
                                          {10, 20, 3, 2, kernel_of("a", 64)}});
  ASSERT_EQ(profile.kernels.size(), 2U);
  EXPECT_EQ(profile.kernels[0].launches, 2);
  EXPECT_EQ(profile.kernels[1].threads, 64);
  EXPECT_EQ(profile.launches, 4);
  EXPECT_EQ(profile.launches_in_series, 3);
  EXPECT_FALSE(profile.is_graph);
  EXPECT_TRUE(profile_of({{0, 5, 1}, {6, 9, 1}}).is_graph);
}

TEST(Activity, OnlyTheGapBetweenCallsIsIdleAndNotOneWithinACall) {
  const std::vector<Activity> batch{{0, 10, 1}, {60, 70, 2}, {73, 83, 3}, {133, 143, 4}};
  EXPECT_DOUBLE_EQ(idle_between_calls(batch, 2), 3e-9);
}

TEST(Activity, CallsThatOverlapOrDifferHaveNoKnownGap) {
  EXPECT_EQ(idle_between_calls({{0, 10, 1}, {8, 20, 2}}, 2), 0);
  EXPECT_EQ(idle_between_calls({{0, 90, 1}, {0, 10, 2}, {20, 95, 3}, {20, 30, 4}}, 2), 0);
  EXPECT_EQ(idle_between_calls({{0, 10, 1}, {20, 30, 2}, {40, 50, 3}}, 2), 0);
  EXPECT_EQ(idle_between_calls({}, 2), 0);
}

TEST(LaunchGaps, ATimeStaysAboveZero) {
  EXPECT_GT((LaunchGaps{2e-6, 1e-6}.taken_from(1.5e-6, 1)), 0);
}

TEST(Cupti, WorkRunsUntracedWhereTheLibraryIsMissing) {
  int runs = 0;
  EXPECT_FALSE(Cupti(0).trace([&] { ++runs; }));
  EXPECT_EQ(runs, 1);
}

TEST(OwnSymbol, AFunctionIsFoundByItsName) {
  EXPECT_EQ(own_symbol("unexported_function"), reinterpret_cast<void*>(&unexported_function));
  EXPECT_EQ(own_symbol("no_such_function"), nullptr);
}

// A counter that moves every 0.1 s, read every millisecond. The power rises from 100 W to 400 W in
// the first 0.15 s.
std::optional<double> watts_after(double seconds, double batch_seconds) {
  EnergySteps steps(batch_seconds);
  for (int tick = 30; tick < seconds * 1000; ++tick) {
    const int counted_ticks = tick / 100 * 100;
    const double counted = 1e-3 * counted_ticks;
    steps.read(1e-3 * tick, 5000 + 100 * counted + 300 * std::max(counted - 0.15, 0.0));
  }
  return steps.watts();
}

TEST(EnergySteps, PowerComesFromWholeStepsOfTheSteadyLoad) {
  EXPECT_THAT(watts_after(0.55, 1e-3), testing::Optional(testing::DoubleNear(400, 0.1)));
}

TEST(EnergySteps, TooFewStepsOrCallsGiveNoPower) {
  EXPECT_FALSE(watts_after(0.45, 1e-3));
  EXPECT_FALSE(watts_after(0.95, 0.2));
  EXPECT_TRUE(watts_after(1.35, 0.2));
}

class PosingAsH100 : public FakeDevice {
 public:
  PosingAsH100() {
    const double cycles = 132 * 1.83e9;  // the clock at which the data sheet rates tensor cores
    facts_.peak_flops = nvidia_flops_per_cycle(9).full * cycles;
    facts_.peak_half_flops = nvidia_flops_per_cycle(9).half * cycles;
  }
};

TEST(PeakFlops, EachTypeHasTheDataSheetsDenseRate) {
  const PosingAsH100 gpu;
  EXPECT_NEAR(gpu.peak_flops_of("tf32"), 494.7e12, 1e12);
  EXPECT_NEAR(gpu.peak_flops_of("f16"), 989.4e12, 1e12);
  EXPECT_NEAR(gpu.peak_flops_of("bf16"), 989.4e12, 1e12);
  EXPECT_NEAR(gpu.peak_flops_of("fp8"), 1978.9e12, 1e12);
  EXPECT_LT(gpu.peak_flops_of("f32"), 67e12);
  EXPECT_EQ(gpu.peak_flops_of("f64"), gpu.peak_flops_of("f32"));
}

}  // namespace
}  // namespace paceline::detail
