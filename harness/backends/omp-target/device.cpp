// An OpenMP offload device. OpenMP has no device clock and no device names.
#include "core/device.hpp"

#include <omp.h>

#include <atomic>
#include <cstdlib>
#include <stdexcept>

#include "core/cache_flush.hpp"
#include "core/device_choice.hpp"
#include "core/host.hpp"
#include "core/word_kernels.hpp"
#include "meters/nvidia_driver.hpp"

namespace paceline::detail {
namespace {

// The runtime may run a target region on the host without a word, so the region is asked.
bool regions_leave_the_host() {
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  return on_host == 0;
}

// Only where the offload device is the host's own CPU does a region run on the caller's stack.
bool regions_run_on_this_cpu() {
  std::uintptr_t there = 0;
#pragma omp target map(from : there)
  {
    int local = 0;
    there = reinterpret_cast<std::uintptr_t>(&local);
  }
  const auto here = reinterpret_cast<std::uintptr_t>(&there);
  return here > there && here - there < (1U << 20);
}

// The runtimes number NVIDIA's GPUs as the driver does.
std::vector<std::string> device_names() {
  std::vector<std::string> names;
  for (int index = 0; index < omp_get_num_devices(); ++index) {
    omp_set_default_device(index);
    if (!regions_leave_the_host()) {
      names.emplace_back("the host, which is no device");
    } else if (regions_run_on_this_cpu()) {
      names.push_back(host::cpu_name() + " (the host CPU as an offload target)");
    } else {
      const std::string name = NvidiaDriver().name(index);
      names.push_back(name.empty() ? "OpenMP device " + std::to_string(index) : name);
    }
  }
  return names;
}

class TargetDevice : public DeviceWithWordKernels {
 public:
  explicit TargetDevice(const std::string& wanted) {
    const std::vector<std::string> names = device_names();
    if (!names.empty()) index_ = static_cast<int>(choose_device(names, wanted));
    omp_set_default_device(index_);
    if (names.empty() || !regions_leave_the_host()) {
      throw std::runtime_error("OpenMP finds no offload device, and would run on the host");
    }
    facts_.name = names[index_];
    facts_.is_cpu = facts_.uses_host_memory = regions_run_on_this_cpu();
    using NvidiaFact = NvidiaDriver::Fact;
    const NvidiaDriver driver;
    const bool is_nvidia = !facts_.is_cpu && !driver.name(index_).empty();
    const auto fact = [&](NvidiaFact which) { return is_nvidia ? driver.fact(index_, which) : 0; };
    facts_.cache_bytes =
        facts_.is_cpu ? host::cache_bytes(host::usable_threads()) : fact(NvidiaFact::l2_bytes);
    if (facts_.cache_bytes == 0 && !facts_.is_cpu) facts_.cache_bytes = largest_gpu_cache;
    if (is_nvidia) {
      facts_.ping_seconds = nvidia_ping_seconds;
    } else {
      facts_.empty_launch_seconds = facts_.ping_seconds;
    }
#ifdef PACELINE_USES_LIBGOMP
    backend::count_workers(fact(NvidiaFact::multiprocessors),
                           fact(NvidiaFact::blocks_of_multiprocessor));
#endif
  }

  void* allocate(std::size_t bytes) override {
    has_allocated_ = true;
    void* memory = omp_target_alloc(bytes, index_);
    if (memory != nullptr) return memory;
    throw std::runtime_error("the device cannot allocate " + std::to_string(bytes) + " bytes");
  }
  void release(void* memory, std::size_t /*bytes*/) override { omp_target_free(memory, index_); }

  void upload(void* target, std::size_t offset, const void* source, std::size_t bytes) override {
    transfer(static_cast<char*>(target) + offset, index_, const_cast<void*>(source),
             omp_get_initial_device(), 0, bytes);
  }
  void download(void* target, void* source, std::size_t offset, std::size_t bytes) override {
    transfer(target, omp_get_initial_device(), source, index_, offset, bytes);
  }
  void copy(void* target, void* source, std::size_t bytes) override {
    transfer(target, index_, source, index_, 0, bytes);
  }
  void read_through(void* floats, long count, void* result) override {
    read_with_backend(floats, count, result);
  }

  // Regions are synchronous. An allocation has made libgomp free its stacks.
  void finish() override {
    if (!has_allocated_.exchange(false)) return;
#ifdef PACELINE_USES_LIBGOMP
    backend::allocate_stacks();
#endif
  }

  // A copy may still be under way when its call returns.
  void settle() override {
    finish();
    ping(nullptr);
  }

  // One team and no data, so that nothing is allocated.
  void ping(void* /*word*/) override {
#pragma omp target
    {
    }
  }

 private:
  static void transfer(void* target, int target_device, void* source, int source_device,
                       std::size_t offset, std::size_t bytes) {
    if (omp_target_memcpy(target, source, bytes, 0, offset, target_device, source_device) != 0) {
      throw std::runtime_error("omp_target_memcpy failed");
    }
  }

  int index_ = 0;
  std::atomic<bool> has_allocated_ = false;
};

}  // namespace

const char* const backend_name = "omp-target";

std::unique_ptr<Device> open_device(const DeviceChoice& choice) {
  // From g++ 14, libgomp sets 8 KiB of shared memory aside in every team, for omp_alloc. With a
  // team for each warp, that would take most of the L1 cache.
  setenv("GOMP_NVPTX_LOWLAT_POOL", "512", 0);
  return std::make_unique<TargetDevice>(choice.device);
}

}  // namespace paceline::detail
