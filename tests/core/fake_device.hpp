// The back end and the clock that the harness's unit tests are linked to.
#pragma once

#include <gtest/gtest.h>

#include <deque>

#include "core/host_device.hpp"

namespace paceline::detail {

// The harness's clock moves only by this, and by 10 ns for each reading.
void pass_time(double seconds);

// Host memory, which can pose as a GPU's.
class FakeDevice : public HostDevice {
 public:
  FakeDevice() : HostDevice(1) {}

  void pose_as_gpu(bool is_gpu) { facts_.is_host = facts_.is_cpu = !is_gpu; }
  double free_bytes() override { return capacity; }
  void finish() override { pass_time(finish_seconds); }
  DeviceTime time(FunctionRef<> work) override;

  void pose_with_cache(long bytes) { facts_.cache_bytes = bytes; }
  std::optional<LaunchGaps> launch_gaps(const LaunchConditions& /*conditions*/) override {
    return gaps;
  }
  double seconds_between_calls(FunctionRef<long> work, long calls) override;
  CallProfile profile(FunctionRef<> call) override;
  bool has_tracer() const override { return was_traced; }
  std::function<void()> empty_call(void* word, long launches, bool is_graph) override;
  void read_through(void* floats, long count, void* result) override;

  // As a stream's events do, its clock then shows the time that work passes, and these gaps.
  std::optional<LaunchGaps> gaps;
  double traced_gap = 0;
  double finish_seconds = 0;
  double empty_launch_seconds = 0;
  CallProfile traced;
  bool was_traced = false;
  bool is_flushed = false;  // a kernel may clear it

  double capacity = unlimited;
  std::deque<DeviceTime> readings;  // of its own clock; the last one repeats
};

// Starts each test with the device as the host.
class HarnessTest : public testing::Test {
 protected:
  HarnessTest();

  FakeDevice& fake = static_cast<FakeDevice&>(device());
};

}  // namespace paceline::detail
