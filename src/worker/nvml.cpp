#include "worker/nvml.hpp"

#include <algorithm>

#include "core/library.hpp"

namespace paceline {
namespace {

// The layouts and numbers are those of nvml.h, for drivers from 510 on.
struct NvmlProcess {
  unsigned id;
  unsigned long long bytes;
  unsigned gpu_instance;
  unsigned compute_instance;
};

struct NvmlMemory {
  unsigned version = sizeof(NvmlMemory) | 2U << 24;
  unsigned long long total = 0;
  unsigned long long reserved = 0;
  unsigned long long free = 0;
  unsigned long long used = 0;
};

struct NvmlSample {
  unsigned long long end_microseconds;
  unsigned percent;  // the start of a union of 8 bytes
  unsigned unused;
};

constexpr int nvml_success = 0;
constexpr int nvml_not_found = 6;
constexpr int nvml_function_not_found = 13;
constexpr int nvml_utilization_samples = 1;

// More than a GPU has processes, or the driver keeps samples.
constexpr unsigned nvml_capacity = 1024;

const detail::Library& nvml_library() {
#ifdef PACELINE_STATIC_WORKER  // it could load a library only beside the very libc that it holds
  static const detail::Library library{};
#else
  static const detail::Library library{"libnvidia-ml.so.1"};
#endif
  return library;
}

template <typename... Arguments>
int call_nvml(const char* name, Arguments... arguments) {
  auto* function = nvml_library().function<int(Arguments...)>(name);
  return function == nullptr ? nvml_function_not_found : function(arguments...);
}

}  // namespace

bool Nvml::is_installed() {
  return nvml_library().is_loaded();
}

Nvml::Nvml() : is_ready_(call_nvml("nvmlInit_v2") == nvml_success) {}

Nvml::~Nvml() {
  if (is_ready_) call_nvml("nvmlShutdown");
}

unsigned Nvml::gpu_count() const {
  unsigned count = 0;
  return is_ready_ && call_nvml("nvmlDeviceGetCount_v2", &count) == nvml_success ? count : 0;
}

// Null if this process may not use the GPU. NVML refuses that handle.
void* Nvml::handle(unsigned gpu) const {
  void* found = nullptr;
  if (is_ready_) call_nvml("nvmlDeviceGetHandleByIndex_v2", gpu, &found);
  return found;
}

std::vector<pid_t> Nvml::listed_by(const char* function, unsigned gpu) const {
  std::vector<NvmlProcess> listed(nvml_capacity);
  unsigned count = nvml_capacity;
  if (call_nvml(function, handle(gpu), &count, listed.data()) != nvml_success) return {};
  std::vector<pid_t> ids(count);
  for (unsigned i = 0; i < count; ++i) ids[i] = static_cast<pid_t>(listed[i].id);
  return ids;
}

std::vector<pid_t> Nvml::mps_clients(unsigned gpu) const {
  return listed_by("nvmlDeviceGetMPSComputeRunningProcesses_v3", gpu);
}

std::vector<pid_t> Nvml::processes(unsigned gpu) const {
  std::vector<pid_t> ids = mps_clients(gpu);
  for (const char* function :
       {"nvmlDeviceGetComputeRunningProcesses_v3", "nvmlDeviceGetGraphicsRunningProcesses_v3"}) {
    std::ranges::copy(listed_by(function, gpu), std::back_inserter(ids));
  }
  return ids;
}

std::optional<unsigned long long> Nvml::used_bytes(unsigned gpu) const {
  NvmlMemory memory;
  if (call_nvml("nvmlDeviceGetMemoryInfo_v2", handle(gpu), &memory) != nvml_success) return {};
  return memory.used;
}

std::optional<std::vector<double>> Nvml::busy_shares(
    unsigned gpu, std::chrono::system_clock::time_point start) const {
  const auto since = static_cast<unsigned long long>(
      std::chrono::ceil<std::chrono::microseconds>(start.time_since_epoch()).count());
  std::vector<NvmlSample> samples(nvml_capacity);
  unsigned count = nvml_capacity;
  int value_type = 0;
  const int status = call_nvml("nvmlDeviceGetSamples", handle(gpu), nvml_utilization_samples, since,
                               &value_type, &count, samples.data());
  if (status != nvml_success && status != nvml_not_found) return {};
  samples.resize(status == nvml_success ? count : 0);
  std::ranges::sort(samples, {}, &NvmlSample::end_microseconds);

  // The first period to end after `start` began before it.
  std::vector<double> shares;
  for (std::size_t i = 1; i < samples.size(); ++i) shares.push_back(samples[i].percent / 100.0);
  return shares;
}

}  // namespace paceline
