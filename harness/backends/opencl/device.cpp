// An OpenCL device: a GPU if there is one, whichever platform the loader lists first.
#include "core/device.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>

#include "backends/opencl/runtime.hpp"
#include "core/cache_flush.hpp"
#include "core/clock.hpp"
#include "core/device_choice.hpp"
#include "core/host.hpp"
#include "core/word_kernels.hpp"
#include "meters/nvidia_driver.hpp"

namespace paceline::detail {
namespace {

using opencl::api;
using opencl::check;
using opencl::runtime;

template <typename T>
T device_info(cl_device_id device, cl_device_info which) {
  T value{};
  api().clGetDeviceInfo(device, which, sizeof value, &value, nullptr);
  return value;
}

struct FoundDevice {
  cl_device_id id;
  std::string name;
};

std::string name_of(cl_platform_id platform, cl_device_id device, const std::string& kind) {
  const std::string own = opencl::query_text(
      [&](auto... where) { api().clGetDeviceInfo(device, CL_DEVICE_NAME, where...); });
  const std::string maker = opencl::query_text(
      [&](auto... where) { api().clGetPlatformInfo(platform, CL_PLATFORM_NAME, where...); });
  return own + " (" + kind + ", " + maker + ")";
}

// Left to the scheduler, PoCL's threads can share a core for a whole case. It pins thread i to
// processor i, which is right only for a process that may use them all.
void pin_pocl_threads() {
  if (std::ssize(host::processors()) == sysconf(_SC_NPROCESSORS_CONF)) {
    setenv("POCL_AFFINITY", "1", /*overwrite=*/0);
  }
}

std::vector<FoundDevice> find_devices() {
  constexpr cl_uint most = 32;
  std::array<cl_platform_id, most> platforms{};
  cl_uint platform_count = 0;
  api().clGetPlatformIDs(most, platforms.data(), &platform_count);

  constexpr std::array<std::pair<cl_device_type, const char*>, 3> kinds{
      {{CL_DEVICE_TYPE_GPU, "GPU"},
       {CL_DEVICE_TYPE_ACCELERATOR, "accelerator"},
       {CL_DEVICE_TYPE_CPU, "CPU"}}};
  std::vector<FoundDevice> found;
  for (const auto& [type, kind] : kinds) {
    for (cl_uint p = 0; p < std::min(platform_count, most); ++p) {
      std::array<cl_device_id, most> devices{};
      cl_uint count = 0;
      if (api().clGetDeviceIDs(platforms[p], type, most, devices.data(), &count) != 0) continue;
      for (cl_uint d = 0; d < std::min(count, most); ++d) {
        found.push_back({devices[d], name_of(platforms[p], devices[d], kind)});
      }
    }
  }
  if (found.empty()) throw std::runtime_error("OpenCL finds no device");
  return found;
}

// What OpenCL does not say of an NVIDIA GPU, from CUDA's driver. The two know it by one UUID.
void add_nvidia_facts(cl_device_id device, DeviceFacts& facts) {
  constexpr cl_device_info uuid_info = 0x106a;  // of the extension cl_khr_device_uuid
  const NvidiaDriver driver;
  const std::optional<int> gpu = driver.find(device_info<NvidiaDriver::Uuid>(device, uuid_info));
  if (!gpu) return;
  facts.nvidia_address = driver.pci_address(*gpu);
  facts.cache_bytes = driver.fact(*gpu, NvidiaDriver::Fact::l2_bytes);
}

class Event {
 public:
  Event() = default;
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;
  ~Event() {
    runtime().next_launch_event = nullptr;
    if (handle != nullptr) release_(handle);
  }

  cl_ulong nanoseconds(cl_profiling_info moment) const {
    cl_ulong time = 0;
    api().clGetEventProfilingInfo(handle, moment, sizeof time, &time, nullptr);
    return time;
  }

  cl_event handle = nullptr;

 private:
  decltype(&clReleaseEvent) release_ = api().clReleaseEvent;
};

class OpenClDevice : public DeviceWithWordKernels {
 public:
  explicit OpenClDevice(const std::string& wanted) {
    pin_pocl_threads();
    const std::vector<FoundDevice> found = find_devices();
    std::vector<std::string> names(found.size());
    std::ranges::transform(found, names.begin(), &FoundDevice::name);
    const FoundDevice& chosen = found[choose_device(names, wanted)];
    start_runtime(chosen.id);

    const bool is_cpu = runtime().is_cpu;
    facts_.name = chosen.name;
    facts_.is_cpu = is_cpu;
    facts_.uses_host_memory = device_info<cl_bool>(chosen.id, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
    // Only Intel's GPUs report their last cache; others report the first level.
    const auto vendor = device_info<cl_uint>(chosen.id, CL_DEVICE_VENDOR_ID);
    if (is_cpu) {
      facts_.cache_bytes = host::cache_bytes(host::usable_threads());
    } else if (vendor == nvidia_vendor) {
      facts_.ping_seconds = nvidia_ping_seconds;
      add_nvidia_facts(chosen.id, facts_);
    } else if (vendor == intel_vendor) {
      facts_.cache_bytes =
          static_cast<long>(device_info<cl_ulong>(chosen.id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE));
    }
    if (facts_.cache_bytes == 0 && !is_cpu) facts_.cache_bytes = largest_gpu_cache;
    // In a cycle, no compute unit does more than 512 operations, or 8192 on its matrix units, or
    // moves more than 256 bytes.
    const double cycles =
        (is_cpu ? 6e9 : 3.5e9) * device_info<cl_uint>(chosen.id, CL_DEVICE_MAX_COMPUTE_UNITS);
    facts_.peak_flops = 512 * cycles;
    facts_.peak_half_flops = 8192 * cycles;
    facts_.peak_cache_bytes = 256 * cycles;
  }

  double free_bytes() override {
    return static_cast<double>(device_info<cl_ulong>(runtime().device, CL_DEVICE_GLOBAL_MEM_SIZE));
  }

  void* allocate(std::size_t bytes) override { return create_buffer(bytes); }
  void release(void* memory, std::size_t /*bytes*/) override {
    api().clReleaseMemObject(static_cast<cl_mem>(memory));
  }

  void* view(void* memory, std::size_t offset, std::size_t bytes) override {
    const cl_buffer_region region{offset, bytes};
    cl_int error = CL_SUCCESS;
    cl_mem part = api().clCreateSubBuffer(static_cast<cl_mem>(memory), CL_MEM_READ_WRITE,
                                          CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
    check(error, "clCreateSubBuffer");
    return part;
  }
  void release_view(void* view) override { release(view, 0); }

  void upload(void* target, std::size_t offset, const void* source, std::size_t bytes) override {
    check(api().clEnqueueWriteBuffer(runtime().queue, static_cast<cl_mem>(target), CL_TRUE, offset,
                                     bytes, source, 0, nullptr, nullptr),
          "clEnqueueWriteBuffer");
  }
  void download(void* target, void* source, std::size_t offset, std::size_t bytes) override {
    check(api().clEnqueueReadBuffer(runtime().queue, static_cast<cl_mem>(source), CL_TRUE, offset,
                                    bytes, target, 0, nullptr, nullptr),
          "clEnqueueReadBuffer");
  }
  void copy(void* target, void* source, std::size_t bytes) override {
    check(api().clEnqueueCopyBuffer(runtime().queue, static_cast<cl_mem>(source),
                                    static_cast<cl_mem>(target), 0, 0, bytes, 0, nullptr, nullptr),
          "clEnqueueCopyBuffer");
  }

  void finish() override { check(api().clFinish(runtime().queue), "clFinish"); }

  void read_through(void* floats, long count, void* result) override {
    read_with_backend(floats, count, result);
  }

  CallProfile profile(FunctionRef<> call) override {
    const long before = runtime().launches;
    call();
    return CallProfile::in_series(runtime().launches - before);
  }

  // From the start of the first kernel to a marker behind the last.
  DeviceTime time(FunctionRef<> work) override {
    if (runtime().is_cpu) return {};  // its clock is the host's
    Event first;
    Event last;
    const double on_host = host_seconds([&] {
      runtime().next_launch_event = &first.handle;
      work();
      check(api().clEnqueueMarkerWithWaitList(runtime().queue, 0, nullptr, &last.handle),
            "clEnqueueMarkerWithWaitList");
      finish();
    });
    if (first.handle == nullptr) return {};
    const cl_ulong start = first.nanoseconds(CL_PROFILING_COMMAND_START);
    const cl_ulong end = last.nanoseconds(CL_PROFILING_COMMAND_END);
    if (start == 0 || end <= start) return {};
    return checked_against_host(1e-9 * static_cast<double>(end - start), on_host, 200e-6);
  }

 private:
  static cl_mem create_buffer(std::size_t bytes) {
    cl_int error = CL_SUCCESS;
    cl_mem buffer =
        api().clCreateBuffer(runtime().context, CL_MEM_READ_WRITE, bytes, nullptr, &error);
    check(error, "clCreateBuffer");
    return buffer;
  }

  static void start_runtime(cl_device_id device) {
    opencl::Runtime& started = runtime();
    cl_int error = CL_SUCCESS;
    started.device = device;
    started.context = api().clCreateContext(nullptr, 1, &device, nullptr, nullptr, &error);
    check(error, "clCreateContext");
    started.queue =
        api().clCreateCommandQueue(started.context, device, CL_QUEUE_PROFILING_ENABLE, &error);
    check(error, "clCreateCommandQueue");
    started.partial_sums = create_buffer(most_sum_groups * sizeof(double));
    started.is_cpu =
        (device_info<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
    started.has_doubles = device_info<cl_device_fp_config>(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
  }
};

}  // namespace

const char* const backend_name = "opencl";

std::unique_ptr<Device> open_device(const DeviceChoice& choice) {
  return std::make_unique<OpenClDevice>(choice.device);
}

}  // namespace paceline::detail
