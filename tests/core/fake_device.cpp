#include "fake_device.hpp"

#include <chrono>
#include <cmath>
#include <memory>

#include "core/clock.hpp"

namespace paceline::detail {
namespace {

std::chrono::steady_clock::time_point scripted_time;

}  // namespace

// The linker's --wrap puts this in place of std::chrono::steady_clock::now.
std::chrono::steady_clock::time_point scripted_now() asm(
    "__wrap__ZNSt6chrono3_V212steady_clock3nowEv");

std::chrono::steady_clock::time_point scripted_now() {
  return scripted_time += std::chrono::nanoseconds(10);
}

void pass_time(double seconds) {
  scripted_time += std::chrono::nanoseconds(std::llround(seconds * 1e9));
}

DeviceTime FakeDevice::time(FunctionRef<> work) {
  const double seconds = host_seconds(work);
  if (gaps) return {DeviceTime::Trust::good, seconds + gaps->around_batch - gaps->between_calls};
  if (readings.empty()) return {};
  const DeviceTime reading = readings.front();
  if (readings.size() > 1) readings.pop_front();
  return reading;
}

double FakeDevice::seconds_between_calls(FunctionRef<long> work, long calls) {
  work(calls);
  return traced_gap;
}

CallProfile FakeDevice::profile(FunctionRef<> call) {
  call();
  was_traced = true;
  return traced;
}

std::function<void()> FakeDevice::empty_call(void* /*word*/, long launches, bool /*is_graph*/) {
  return [this, launches] { pass_time(empty_launch_seconds * static_cast<double>(launches)); };
}

void FakeDevice::read_through(void* /*floats*/, long /*count*/, void* /*result*/) {
  is_flushed = true;
}

HarnessTest::HarnessTest() {
  fake.pose_with_cache(largest_gpu_cache);
  fake.gaps.reset();
  fake.finish_seconds = fake.traced_gap = fake.empty_launch_seconds = 0;
  fake.traced = {};
  fake.is_flushed = fake.was_traced = false;
  fake.pose_as_gpu(false);
  fake.capacity = unlimited;
  fake.readings.clear();
}

const char* const backend_name = "fake";

std::unique_ptr<Device> open_device(const DeviceChoice& /*choice*/) {
  return std::make_unique<FakeDevice>();
}

}  // namespace paceline::detail
