#include "meters/nvidia_gpu.hpp"

#include <array>

namespace paceline::detail {
namespace {

template <typename Count>
std::optional<double> in_units_of(double unit, std::optional<Count> count) {
  if (!count) return std::nullopt;
  return unit * static_cast<double>(*count);
}

}  // namespace

NvidiaGpu::NvidiaGpu(const std::string& pci_address) {
  auto* start = nvml_.function<int()>("nvmlInit_v2");
  auto* find = nvml_.function<int(const char*, void**)>("nvmlDeviceGetHandleByPciBusId_v2");
  if (start == nullptr || find == nullptr || start() != 0) return;
  if (find(pci_address.c_str(), &gpu_) != 0) gpu_ = nullptr;
}

template <typename Value, typename... Selectors>
std::optional<Value> NvidiaGpu::ask(const char* function, Selectors... selectors) const {
  auto* query = nvml_.function<int(void*, Selectors..., Value*)>(function);
  Value value{};
  if (gpu_ == nullptr || query == nullptr || query(gpu_, selectors..., &value) != 0) {
    return std::nullopt;
  }
  return value;
}

bool NvidiaGpu::is_throttled() const {
  // Power cap, hardware slowdown, the two thermal slowdowns, and power brake.
  constexpr unsigned long long slowed = 0x4 | 0x8 | 0x20 | 0x40 | 0x80;
  const auto reasons = ask<unsigned long long>("nvmlDeviceGetCurrentClocksThrottleReasons");
  return (reasons.value_or(0) & slowed) != 0;
}

std::string NvidiaGpu::driver() const {
  auto* query = nvml_.function<int(char*, unsigned)>("nvmlSystemGetDriverVersion");
  std::array<char, 80> version{};
  if (gpu_ == nullptr || query == nullptr || query(version.data(), version.size()) != 0) return "";
  return version.data();
}

std::optional<double> NvidiaGpu::multiprocessor_hertz() const {
  constexpr int multiprocessor_clock = 1;
  return in_units_of(1e6, ask<unsigned>("nvmlDeviceGetClockInfo", multiprocessor_clock));
}

std::optional<double> NvidiaGpu::memory_hertz() const {
  constexpr int memory_clock = 2;
  return in_units_of(1e6, ask<unsigned>("nvmlDeviceGetClockInfo", memory_clock));
}

std::optional<double> NvidiaGpu::watts() const {
  return in_units_of(1e-3, ask<unsigned>("nvmlDeviceGetPowerUsage"));
}

std::optional<double> NvidiaGpu::joules() const {
  return in_units_of(1e-3, ask<unsigned long long>("nvmlDeviceGetTotalEnergyConsumption"));
}

}  // namespace paceline::detail
