// What the harness needs of a back end, apart from launches. Errors are exceptions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/call_profile.hpp"
#include "meters/nvidia_gpu.hpp"
#include "paceline/function_ref.hpp"

namespace paceline::detail {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

// The cache size, in bytes, that is assumed where a back end cannot ask.
inline constexpr long largest_gpu_cache = 256L << 20;

inline constexpr double nvidia_ping_seconds = 200e-6;

// As the PCI bus numbers them.
inline constexpr unsigned nvidia_vendor = 0x10de;
inline constexpr unsigned intel_vendor = 0x8086;

struct DeviceFacts {
  std::string name;
  bool is_host = false;           // kernels work on ordinary pointers
  bool is_cpu = false;            // the host, or its CPU behind a device's API
  bool uses_host_memory = false;  // its arrays count against the host's memory
  bool runs_host_code = false;    // a case may do its work without any paceline launch
  int threads = 1;
  long cache_bytes = 0;
  double empty_launch_seconds = 200e-6;  // at most, until it has finished on an idle device
  double ping_seconds = 2e-3;            // likewise; the default allows for slow drivers

  // Upper bounds, per second, that no honest result exceeds.
  double peak_flops = unlimited;       // in f32 and f64
  double peak_half_flops = unlimited;  // in dense products of f16 or bf16, on matrix units
  double peak_cache_bytes = unlimited;
  double peak_memory_bytes = unlimited;

  std::string nvidia_address{};  // on the PCI bus; empty unless it is known to be NVIDIA's

  bool knows_gpu_cache() const { return !is_cpu && cache_bytes != largest_gpu_cache; }
};

struct DeviceTime {
  enum class Trust {
    good,
    doubtful,  // the host's clock disagrees, this time
    never,     // the work cannot be timed on the device
  };

  Trust trust = Trust::never;
  double seconds = 0;
  double queueing_seconds = 0;  // the host's, where the device has waited for all of the work
};

// The host's interval encloses the device's, and adds about `latency` for starting and noticing.
inline DeviceTime checked_against_host(double on_device, double on_host, double latency) {
  const bool agree = on_device <= 1.02 * on_host + 2e-6 && on_host <= 1.02 * on_device + latency;
  return {agree ? DeviceTime::Trust::good : DeviceTime::Trust::doubtful, on_device};
}

class Device {
 public:
  virtual ~Device() = default;

  const DeviceFacts& facts() const { return facts_; }

  // The bound for arithmetic in f64, f32, tf32, f16, bf16 or fp8. Any other type has fp8's.
  double peak_flops_of(std::string_view type) const;

  virtual double free_bytes() { return unlimited; }
  virtual long level_bytes(int /*level*/) { return 0; }

  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory, std::size_t bytes) = 0;
  virtual void upload(void* target, std::size_t offset, const void* source, std::size_t bytes) = 0;
  virtual void download(void* target, void* source, std::size_t offset, std::size_t bytes) = 0;
  virtual void copy(void* target, void* source, std::size_t bytes) = 0;

  // A part of an allocation, as kernels take it. `offset` is a multiple of 4096.
  virtual void* view(void* memory, std::size_t offset, std::size_t /*bytes*/) {
    return static_cast<char*>(memory) + offset;
  }
  virtual void release_view(void* /*view*/) {}

  // A download that does not wait for queued work, where the back end has one.
  virtual void peek(void* target, void* source, std::size_t offset, std::size_t bytes) {
    download(target, source, offset, bytes);
  }

  // Over 64-bit words, without moving them to the host. See core/word_kernels.hpp.
  virtual void fill_words(void* words, long count, std::uint64_t word) = 0;
  virtual std::uint64_t digest_words(void* words, long count) = 0;

  // Leaves `word` in the memory that kernels get without allocating it, such as CUDA's shared one.
  virtual void fill_local_memory(std::uint64_t /*word*/) {}

  // Returns when all work on the device is done, on whichever stream or queue.
  virtual void finish() {}

  // Returns when all copies are done too.
  virtual void settle() { finish(); }

  // An ordinary launch that only writes the word, finished.
  void launch_empty(void* word) {
    fill_words(word, 1, 0);
    finish();
  }

  // The quickest launch that the back end has, finished. It may write the word.
  virtual void ping(void* word) { launch_empty(word); }

  // Reads all of an array of floats, to displace what the caches hold.
  virtual void read_through(void* floats, long count, void* result) = 0;

  // Runs `work`, finished, between two readings of the device's own clock.
  virtual DeviceTime time(FunctionRef<> /*work*/) { return {}; }

  // What `time` shows beyond the kernels' own time, just now. Nothing if that is not known.
  virtual std::optional<LaunchGaps> launch_gaps(const LaunchConditions& /*conditions*/) {
    return std::nullopt;
  }

  // Makes the calls, as `time` would, and finds how long the device is idle between two of them.
  virtual double seconds_between_calls(FunctionRef<long> /*work*/, long /*calls*/) { return 0; }

  // Runs `call`, which waits for the device.
  virtual CallProfile profile(FunctionRef<> call) {
    call();
    return {};
  }

  // Whether the three above have attached a tracer. It cannot be detached, and from then on a
  // graph's launch costs the host over twice as much.
  virtual bool has_tracer() const { return false; }

  // A call of this many launches, which at most write the word. It does not wait for them.
  virtual std::function<void()> empty_call(void* word, long launches, bool is_graph);

  // Null for any other device.
  const NvidiaGpu* nvidia_gpu();

  virtual bool is_throttled();

  // Between these two calls, the back end's threads end after each job, and do not spin.
  virtual void dismiss_threads() {}
  virtual void recall_threads() {}
  virtual bool has_dismissed_threads() const { return false; }

  // Its threads stop spinning, and sleep until their next job.
  virtual void rest_threads() {}

 protected:
  DeviceFacts facts_;

 private:
  std::optional<NvidiaGpu> nvidia_gpu_;
};

struct DeviceChoice {
  std::string device;  // an index or a part of the name; empty for the best one
  int threads = 0;     // 0 for all that the process may use
};

// Each back end defines these two.
extern const char* const backend_name;
std::unique_ptr<Device> open_device(const DeviceChoice& choice);

// The device of this process, opened on first use.
Device& device(const DeviceChoice& choice = {});

}  // namespace paceline::detail
