// A back end that acts as a GPU does while another process has turns on it, and a case for it.
#include <chrono>
#include <fstream>
#include <paceline/paceline.hpp>
#include <thread>
#include <utility>

#include "core/clock.hpp"
#include "core/host_device.hpp"
#include "simulated_nvml.hpp"

namespace paceline::detail {
namespace {

constexpr double kernel_seconds = 5e-3;
constexpr double launch_seconds = 100e-6;
constexpr double turn_seconds = 3e-3;

class SimulatedGpu : public HostDevice {
 public:
  SimulatedGpu() : HostDevice(1) { facts_.is_host = facts_.is_cpu = false; }

  void finish() override {
    double seconds = kernel_seconds * static_cast<double>(std::exchange(queued_kernels, 0));
    if (seconds > 0) launches_since_kernel_ = 0;
    if (has_neighbour() && (seconds > 0 || ++launches_since_kernel_ > launches_let_through)) {
      --turns;
      seconds += turn_seconds;
    }
    if (seconds > 0) std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
    // As a driver does. A virtual core may wake from a sleep so late that it looks like a turn.
    for (const Stopwatch launch; launch.seconds() < launch_seconds;) {
    }
  }

  DeviceTime time(FunctionRef<> work) override {
    work();
    if (queued_kernels > 0) --quiet_readings;
    const double own = kernel_seconds * static_cast<double>(queued_kernels);
    const double waited = has_neighbour() ? turn_seconds : 0;
    finish();
    return checked_against_host(clock_counts_turns ? own + waited : own, own + waited, 40e-6);
  }

  bool is_throttled() override { return throttled_slices-- > 0; }

  long throttled_slices = 0;
  long queued_kernels = 0;
  long quiet_readings = 0;        // of the device's clock, before the other process starts
  long turns = 0;                 // that it has left
  long launches_let_through = 0;  // after each kernel, as by work of the same period
  bool clock_counts_turns = true;

 private:
  bool has_neighbour() const { return quiet_readings <= 0 && turns > 0; }

  long launches_since_kernel_ = 0;
};

// In a file, since each round of a comparison has new processes.
long count_opening() {
  std::ofstream file("openings", std::ios::app);
  file << '.' << std::flush;
  return file.tellp();
}

void kernel(Case& c) {
  auto& gpu = static_cast<SimulatedGpu&>(device());
  gpu.quiet_readings = c.param("arrives");
  gpu.turns = count_opening() > c.param("quiet_openings") ? c.param("turns") : 0;
  gpu.clock_counts_turns = c.param("counted") != 0;
  gpu.launches_let_through = c.param("let_through");
  gpu.throttled_slices = c.param("throttled");
  simulate_stay(0, 60, 0, c.param("mps") != 0);
  c.run([&] { ++gpu.queued_kernels; });
}

}  // namespace

const char* const backend_name = "cuda";

std::unique_ptr<Device> open_device(const DeviceChoice& /*choice*/) {
  return std::make_unique<SimulatedGpu>();
}

PACELINE_BENCHMARK(kernel)
    .param("arrives", {0, 1, 3})
    .param("counted", {0, 1})
    .param("turns", {0})
    .param("quiet_openings", {0})
    .param("let_through", {0})
    .param("mps", {0})
    .param("throttled", {0});

}  // namespace paceline::detail
