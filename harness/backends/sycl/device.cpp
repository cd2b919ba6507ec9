// A SYCL device: a GPU if there is one, whichever platform the runtime lists first.
#include "core/device.hpp"

#include <array>
#include <optional>
#include <stdexcept>

#include "core/cache_flush.hpp"
#include "core/case_errors.hpp"
#include "core/clock.hpp"
#include "core/device_choice.hpp"
#include "core/host.hpp"
#include "core/word_kernels.hpp"

namespace paceline {
namespace detail {
namespace {

namespace info = sycl::info;

struct FoundDevice {
  sycl::device device;
  std::string name;
};

std::vector<FoundDevice> find_devices() {
  constexpr std::array<std::pair<info::device_type, const char*>, 3> kinds{
      {{info::device_type::gpu, "GPU"},
       {info::device_type::accelerator, "accelerator"},
       {info::device_type::cpu, "CPU"}}};
  std::vector<FoundDevice> found;
  for (const auto& [type, kind] : kinds) {
    for (const sycl::device& each : sycl::device::get_devices(type)) {
      if (!each.has(sycl::aspect::usm_device_allocations)) continue;
      const std::string platform = each.get_platform().get_info<info::platform::name>();
      found.push_back(
          {each, each.get_info<info::device::name>() + " (" + kind + ", " + platform + ")"});
    }
  }
  if (!found.empty()) return found;
  const char* adapter = std::getenv("UR_ADAPTERS_FORCE_LOAD");
  throw std::runtime_error("SYCL finds no device" +
                           (adapter == nullptr ? "" : " through " + std::string(adapter)));
}

FoundDevice chosen_device(const std::string& wanted) {
  const std::vector<FoundDevice> found = find_devices();
  std::vector<std::string> names(found.size());
  std::ranges::transform(found, names.begin(), &FoundDevice::name);
  return found[choose_device(names, wanted)];
}

// A CPU's clock is the host's.
bool has_own_clock(const sycl::device& device) {
  return !device.is_cpu() && device.has(sycl::aspect::queue_profiling);
}

sycl::property_list queue_properties(const sycl::device& device) {
  if (!has_own_clock(device)) return {sycl::property::queue::in_order{}};
  return {sycl::property::queue::in_order{}, sycl::property::queue::enable_profiling{}};
}

// Intel's GPUs report their last cache, and so does the CUDA adapter. Others report the first
// level.
long gpu_cache_bytes(const FoundDevice& found) {
  const auto vendor = found.device.get_info<info::device::vendor_id>();
  const bool is_through_cuda = found.name.find("CUDA BACKEND") != std::string::npos;
  if (vendor != intel_vendor && !is_through_cuda) return largest_gpu_cache;
  const auto bytes =
      static_cast<long>(found.device.get_info<info::device::global_mem_cache_size>());
  return bytes > 0 ? bytes : largest_gpu_cache;
}

class SyclDevice : public DeviceWithWordKernels {
 public:
  explicit SyclDevice(const FoundDevice& found)
      : queue(sycl::context(found.device), found.device, throw_sycl_errors,
              queue_properties(found.device)),
        most_items(static_cast<long>(found.device.get_info<info::device::max_work_group_size>())),
        partial_sums(SyclDevice::allocate(most_sum_groups * sizeof(double))) {
    const bool is_cpu = found.device.is_cpu();
    facts_.name = found.name;
    facts_.is_cpu = facts_.uses_host_memory = is_cpu;
    facts_.cache_bytes =
        is_cpu ? host::cache_bytes(host::usable_threads()) : gpu_cache_bytes(found);
    // In a cycle, no compute unit does more than 512 operations, or 8192 on its matrix units, or
    // moves more than 256 bytes.
    const double cycles =
        (is_cpu ? 6e9 : 3.5e9) * found.device.get_info<info::device::max_compute_units>();
    facts_.peak_flops = 512 * cycles;
    facts_.peak_half_flops = 8192 * cycles;
    facts_.peak_cache_bytes = 256 * cycles;
  }

  double free_bytes() override {
    return static_cast<double>(queue.get_device().get_info<info::device::global_mem_size>());
  }

  void* allocate(std::size_t bytes) override {
    void* memory = sycl::malloc_device(bytes, queue);
    if (memory != nullptr) return memory;
    throw std::runtime_error("the device cannot allocate " + std::to_string(bytes) + " bytes");
  }
  void release(void* memory, std::size_t /*bytes*/) override { sycl::free(memory, queue); }

  void upload(void* target, std::size_t offset, const void* source, std::size_t bytes) override {
    queue.memcpy(static_cast<char*>(target) + offset, source, bytes);
    finish();
  }
  void download(void* target, void* source, std::size_t offset, std::size_t bytes) override {
    upload(target, 0, static_cast<char*>(source) + offset, bytes);
  }
  void copy(void* target, void* source, std::size_t bytes) override {
    upload(target, 0, source, bytes);
  }

  void finish() override { queue.wait_and_throw(); }

  void read_through(void* floats, long count, void* result) override {
    read_with_backend(floats, count, result);
  }

  CallProfile profile(FunctionRef<> call) override {
    const long before = launches;
    call();
    return CallProfile::in_series(launches - before);
  }

  // From the start of the first kernel to the end of the last.
  DeviceTime time(FunctionRef<> work) override {
    if (!has_own_clock(queue.get_device())) return {};
    first_launch.reset();
    const double on_host = host_seconds([&] {
      work();
      finish();
    });
    if (!first_launch) return {};
    const auto start = first_launch->get_profiling_info<info::event_profiling::command_start>();
    const auto end = last_launch->get_profiling_info<info::event_profiling::command_end>();
    if (start == 0 || end <= start) return {};
    return checked_against_host(1e-9 * static_cast<double>(end - start), on_host, 200e-6);
  }

  sycl::queue queue;
  long most_items;
  void* partial_sums;
  long launches = 0;
  std::optional<sycl::event> first_launch;
  std::optional<sycl::event> last_launch;
};

SyclDevice& sycl_device() {
  return static_cast<SyclDevice&>(device());
}

}  // namespace

const char* const backend_name = "sycl";

std::unique_ptr<Device> open_device(const DeviceChoice& choice) {
  return std::make_unique<SyclDevice>(chosen_device(choice.device));
}

}  // namespace detail

sycl::queue& sycl_queue() {
  return detail::sycl_device().queue;
}

void throw_sycl_errors(const sycl::exception_list& errors) {
  if (errors.size() > 0) std::rethrow_exception(*errors.begin());
}

detail::Grid backend::group_within_device(const detail::Grid& grid) {
  return detail::group_within(grid, detail::sycl_device().most_items);
}

void* backend::partial_sums() {
  return detail::sycl_device().partial_sums;
}

void backend::note_launch(const sycl::event& event) {
  detail::SyclDevice& device = detail::sycl_device();
  if (!device.first_launch) device.first_launch = event;
  device.last_launch = event;
  ++device.launches;
}

void backend::refuse_launch(const sycl::exception& error) {
  const std::string message = error.what();
  if (error.code() == sycl::errc::kernel_not_supported) {
    if (message.find("fp64") != std::string::npos) throw detail::Skipped("the device has no f64");
    if (message.find("atomic64") != std::string::npos) {
      throw detail::Skipped("the device has no 64-bit atomics");
    }
  }
  throw std::runtime_error("SYCL: " + message);
}

}  // namespace paceline
