#include "fake_device.hpp"

#include <chrono>
#include <cmath>
#include <memory>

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
  work();
  if (readings.empty()) return {};
  const DeviceTime reading = readings.front();
  if (readings.size() > 1) readings.pop_front();
  return reading;
}

HarnessTest::HarnessTest() {
  fake.pose_as_gpu(false);
  fake.capacity = unlimited;
  fake.readings.clear();
}

const char* const backend_name = "fake";

std::unique_ptr<Device> open_device(const DeviceChoice& /*choice*/) {
  return std::make_unique<FakeDevice>();
}

}  // namespace paceline::detail
