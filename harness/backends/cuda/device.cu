// A CUDA device.
#include <optional>

#include "backends/cuda/capture.cuh"
#include "backends/cuda/gap_meter.cuh"
#include "backends/cuda/held_timer.cuh"
#include "backends/cuda/kernel_facts.cuh"
#include "backends/cuda/peaks.hpp"
#include "core/cache_flush.hpp"
#include "core/device_choice.hpp"
#include "core/word_kernels.hpp"
#include "meters/cupti.hpp"

namespace paceline {
namespace detail {

bool is_cuda_source = false;

namespace {

cudaStream_t case_stream = nullptr;
void* sum_workspace = nullptr;

__global__ void fill_shared(unsigned count, std::uint64_t word) {
  extern __shared__ std::uint64_t words[];
  volatile std::uint64_t* kept = words;
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) kept[i] = word;
}

std::vector<std::string> device_names() {
  int count = 0;
  check(cudaGetDeviceCount(&count));
  std::vector<std::string> names;
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index));
    names.emplace_back(properties.name);
  }
  return names;
}

class CudaDevice : public DeviceWithWordKernels {
 public:
  explicit CudaDevice(const std::string& wanted) {
    const std::vector<std::string> names = device_names();
    index_ = static_cast<int>(choose_device(names, wanted));
    check(cudaSetDevice(index_));
    // A blocking stream: work on the default stream then falls between its events too.
    check(cudaStreamCreate(&case_stream));
    check(cudaStreamCreateWithFlags(&peek_stream_, cudaStreamNonBlocking));
    check(cudaMalloc(&sum_workspace, most_sum_groups * sizeof(double)));
    timer_.emplace(case_stream, attribute(cudaDevAttrMultiProcessorCount));

    // A multiprocessor moves at most 128 bytes in a cycle; the quarter more is for clocks above the
    // stated one.
    const FlopsPerCycle flops =
        nvidia_flops_per_cycle(attribute(cudaDevAttrComputeCapabilityMajor));
    const double cycles =
        1.25e3 * attribute(cudaDevAttrClockRate) * attribute(cudaDevAttrMultiProcessorCount);
    const double transfers = 2e3 * attribute(cudaDevAttrMemoryClockRate);
    facts_ = {.name = names.at(index_),
              .uses_host_memory = attribute(cudaDevAttrIntegrated) != 0,
              .runs_host_code = is_cuda_source,
              .cache_bytes = attribute(cudaDevAttrL2CacheSize),
              .ping_seconds = nvidia_ping_seconds,
              .peak_flops = flops.full * cycles,
              .peak_half_flops = flops.half * cycles,
              .peak_cache_bytes = 128 * cycles,
              .peak_memory_bytes = transfers * attribute(cudaDevAttrGlobalMemoryBusWidth) / 8};
    char address[32] = {};
    check(cudaDeviceGetPCIBusId(address, sizeof address, index_));
    facts_.nvidia_address = address;
  }

  double free_bytes() override {
    const OutsideCapture outside;
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    return static_cast<double>(free);
  }

  // The first level is one store with shared memory, and a little larger than that can be.
  long level_bytes(int level) override {
    const long first = long{attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor)} *
                       attribute(cudaDevAttrMultiProcessorCount);
    if (level == 1) return first;
    return level == 2 ? facts_.cache_bytes : 0;
  }

  void* allocate(std::size_t bytes) override {
    const OutsideCapture outside;
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes));
    return memory;
  }
  void release(void* memory, std::size_t /*bytes*/) override { cudaFree(memory); }

  void upload(void* target, std::size_t offset, const void* source, std::size_t bytes) override {
    const OutsideCapture outside;
    char* const place = static_cast<char*>(target) + offset;
    if (!is_capturing()) {
      check(cudaMemcpy(place, source, bytes, cudaMemcpyHostToDevice));
      return;
    }
    check(cudaMemcpyAsync(place, source, bytes, cudaMemcpyHostToDevice, peek_stream_));
    check(cudaStreamSynchronize(peek_stream_));
  }
  void download(void* target, void* source, std::size_t offset, std::size_t bytes) override {
    check(cudaMemcpy(target, static_cast<char*>(source) + offset, bytes, cudaMemcpyDeviceToHost));
  }
  void copy(void* target, void* source, std::size_t bytes) override {
    check(cudaMemcpy(target, source, bytes, cudaMemcpyDeviceToDevice));
  }

  void peek(void* target, void* source, std::size_t offset, std::size_t bytes) override {
    check(cudaMemcpyAsync(target, static_cast<char*>(source) + offset, bytes,
                          cudaMemcpyDeviceToHost, peek_stream_));
    check(cudaStreamSynchronize(peek_stream_));
  }

  // Each block takes all that a multiprocessor gives one, and there are enough to reach them all.
  void fill_local_memory(std::uint64_t word) override {
    const int bytes = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    check(cudaFuncSetAttribute(fill_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    const int blocks = 4 * attribute(cudaDevAttrMultiProcessorCount);
    fill_shared<<<blocks, 256, bytes, case_stream>>>(bytes / sizeof word, word);
  }

  void finish() override {
    check(cudaGetLastError());  // a launch that the device rejected
    check(cudaDeviceSynchronize());
  }

  void read_through(void* floats, long count, void* result) override {
    // Lines that a persisting window has marked would survive the flush, in a part of the cache
    // that is set aside for them.
    if (attribute(cudaDevAttrMaxPersistingL2CacheSize) == 0) {
      read_with_backend(floats, count, result);
      return;
    }
    std::size_t set_aside = 0;
    cudaStreamAttrValue window{};
    const cudaStreamAttrValue no_window{};
    check(cudaDeviceGetLimit(&set_aside, cudaLimitPersistingL2CacheSize));
    check(cudaStreamGetAttribute(case_stream, cudaStreamAttributeAccessPolicyWindow, &window));
    check(cudaStreamSetAttribute(case_stream, cudaStreamAttributeAccessPolicyWindow, &no_window));
    check(cudaCtxResetPersistingL2Cache());
    if (set_aside > 0) check(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 0));
    read_with_backend(floats, count, result);
    finish();
    if (set_aside > 0) check(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, set_aside));
    check(cudaStreamSetAttribute(case_stream, cudaStreamAttributeAccessPolicyWindow, &window));
  }

  DeviceTime time(FunctionRef<> work) override { return timer_->time(work); }

  CallProfile profile(FunctionRef<> call) override {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index_));
    KernelDescriber describer(properties);
    const auto activities = cupti().trace(
        call, [&](const char* name, void* handle) { describer.note_launch(name, handle); });
    if (!activities) return {};
    CallProfile profile = profile_of(*activities);
    for (KernelFacts& kernel : profile.kernels) describer.complete(kernel);
    return profile;
  }

  std::optional<LaunchGaps> launch_gaps(const LaunchConditions& conditions) override {
    if (!gap_meter_) gap_meter_.emplace(case_stream, *timer_, cupti());
    return gap_meter_->measure(conditions);
  }

  double seconds_between_calls(FunctionRef<long> work, long calls) override {
    auto activities = cupti().trace([&] { time([&] { work(calls); }); });
    if (!activities) return 0;
    std::erase_if(*activities, is_hold);
    return idle_between_calls(*activities, calls);
  }

  bool has_tracer() const override { return cupti_.has_value(); }

  std::function<void()> empty_call(void* /*word*/, long launches, bool is_graph) override {
    return word_launches(case_stream, launches, is_graph);
  }

 private:
  // It is loaded on first use, so that --once and c.run_on_host are spared.
  const Cupti& cupti() {
    if (!cupti_) cupti_.emplace(CUDART_VERSION / 1000);
    return *cupti_;
  }

  int attribute(cudaDeviceAttr which) const {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, index_));
    return value;
  }

  int index_ = 0;
  cudaStream_t peek_stream_ = nullptr;
  std::optional<HeldTimer> timer_;
  std::optional<Cupti> cupti_;
  std::optional<GapMeter> gap_meter_;
};

}  // namespace

const char* const backend_name = "cuda";

std::unique_ptr<Device> open_device(const DeviceChoice& choice) {
  return std::make_unique<CudaDevice>(choice.device);
}

}  // namespace detail

CUstream_st* stream() {
  return detail::case_stream;
}

void* backend::partial_sums() {
  return detail::sum_workspace;
}

}  // namespace paceline
