#include "core/sampler.hpp"

#include <gmock/gmock.h>

#include <functional>
#include <stdexcept>

#include "fake_device.hpp"
#include "scripted_worker.hpp"

namespace paceline::detail {
namespace {

using Trust = DeviceTime::Trust;

class SamplerTest : public HarnessTest {
 protected:
  std::function<void()> call = [] { pass_time(10e-6); };
  std::function<void(long)> work = [this](long calls) { repeat(call, calls); };
  ScriptedWorker worker;
  Arrays arrays{false};
  GpuMonitor gpu{worker.channel(), false};
  Sampler sampler{arrays, worker.channel(), gpu, work};
};

TEST_F(SamplerTest, ABatchJustFillsItsTime) {
  const Method method = sampler.calibrate(1e-3);
  EXPECT_THAT(method.batch, testing::AllOf(testing::Ge(100), testing::Le(111)));
  EXPECT_FALSE(method.device_clock);
}

TEST_F(SamplerTest, ALongCallIsABatchByItself) {
  call = [] { pass_time(0.1); };
  EXPECT_EQ(sampler.calibrate(1e-3).batch, 1);
}

TEST_F(SamplerTest, OneInterruptionDoesNotPassForALongCall) {
  call = [calls = 0]() mutable { pass_time(calls++ == 0 ? 5e-3 : 10e-6); };
  EXPECT_GE(sampler.calibrate(1e-3).batch, 100);
}

TEST_F(SamplerTest, ABatchEndsBeforeValuesDecayToDenormals) {
  Array& state = arrays.add("state", 1, element_type<float>(), Role::in_out, Random(1));
  arrays.start_run();
  call = [&] {
    *static_cast<float*>(state.data) /= 16;  // denormal after 32 calls
    pass_time(10e-6);
  };
  EXPECT_THAT(sampler.calibrate(1e-3).batch, testing::AllOf(testing::Ge(16), testing::Lt(32)));
}

TEST_F(SamplerTest, ASampleIsPerCallAndLeavesOutWhatComesBeforeAndAfter) {
  const auto slow = [] { pass_time(1); };
  EXPECT_NEAR(sampler.sample({.batch = 50}, slow, slow), 10e-6, 1e-9);
}

TEST_F(SamplerTest, TheDevicesClockIsUsedWhereItSeesTheWork) {
  fake.pose_as_gpu(true);
  fake.readings = {{Trust::good, 1e-3}};
  EXPECT_TRUE(sampler.calibrate(1e-3).device_clock);
  fake.readings = {{Trust::never}};
  EXPECT_FALSE(sampler.calibrate(1e-3).device_clock);
}

TEST_F(SamplerTest, TheHostsClockIsUsedWhereTheClocksAgreeOnlyOnABatch) {
  fake.pose_as_gpu(true);
  fake.readings = {{Trust::good, 1e-3}, {Trust::doubtful, 10e-6}, {Trust::good, 10e-6}};
  EXPECT_TRUE(sampler.calibrate(1e-3).device_clock);
  fake.readings = {{Trust::good, 1e-3}, {Trust::doubtful, 10e-6}};
  EXPECT_FALSE(sampler.calibrate(1e-3).device_clock);
}

TEST_F(SamplerTest, TheHostsClockIsUsedWhereTheHostDoesTheWork) {
  fake.pose_as_gpu(true);
  call = [] { pass_time(2e-3); };
  fake.readings = {{Trust::good, 5e-6}};
  EXPECT_FALSE(sampler.calibrate(1e-3).device_clock);
}

TEST_F(SamplerTest, TheHostsClockIsUsedWhereTheDeviceWouldWaitForTheHostBetweenLaunches) {
  fake.pose_as_gpu(true);
  call = [] { pass_time(2e-3); };
  fake.readings = {{Trust::good, 1e-3, 1.9e-3}};
  EXPECT_FALSE(sampler.calibrate(1e-3, 2).device_clock);
  EXPECT_TRUE(sampler.calibrate(1e-3, 200).device_clock);  // that many launches explain it
  fake.readings = {{Trust::good, 1e-3, 20e-6}};
  EXPECT_TRUE(sampler.calibrate(1e-3, 2).device_clock);
}

TEST_F(SamplerTest, ADoubtfulReadingIsTakenAgainFromPreparedState) {
  fake.readings = {{Trust::doubtful, 9}, {Trust::good, 4}};
  int preparations = 0;
  EXPECT_EQ(sampler.sample({.batch = 2, .device_clock = true}, [&] { ++preparations; }), 2);
  EXPECT_EQ(preparations, 2);
}

TEST_F(SamplerTest, ClocksThatKeepDisagreeingFailTheCase) {
  call = [] { pass_time(0.1); };
  fake.readings = {{Trust::doubtful, 9}};
  EXPECT_THROW(sampler.sample({.device_clock = true}, [] {}), std::runtime_error);
}

}  // namespace
}  // namespace paceline::detail
