// The CPU as a device: what the `serial` and `omp` back ends share.
#pragma once

#include <atomic>
#include <cstring>

#include "arrays/host_memory.hpp"
#include "arrays/words.hpp"
#include "core/cache_flush.hpp"
#include "core/device.hpp"
#include "core/host.hpp"
#include "paceline/case.hpp"

namespace paceline::detail {

class HostDevice : public Device {
 public:
  explicit HostDevice(int threads) {
    // No core does more than 128 operations or moves more than 192 bytes in a cycle, at 6 GHz.
    // Intel's AMX does 1024 multiply-adds of bf16.
    const double cycles = 6e9 * static_cast<double>(host::processors().size());
    facts_ = {.name = host::name_with_threads(threads),
              .is_host = true,
              .is_cpu = true,
              .uses_host_memory = true,
              .runs_host_code = true,
              .threads = threads,
              .cache_bytes = host::cache_bytes(threads),
              .peak_flops = 128 * cycles,
              .peak_half_flops = 2048 * cycles,
              .peak_cache_bytes = 192 * cycles,
              .peak_memory_bytes = 64 * cycles};
  }

  long level_bytes(int level) override { return host::level_bytes(level, facts_.threads); }

  void* allocate(std::size_t bytes) override {
    void* memory = allocate_array(bytes);
    first_touch(static_cast<char*>(memory), static_cast<long>(bytes));
    return memory;
  }
  void release(void* memory, std::size_t /*bytes*/) override { release_array(memory); }

  void upload(void* target, std::size_t offset, const void* source, std::size_t bytes) override {
    std::memcpy(static_cast<char*>(target) + offset, source, bytes);
  }
  void download(void* target, void* source, std::size_t offset, std::size_t bytes) override {
    std::memcpy(target, static_cast<char*>(source) + offset, bytes);
  }
  void copy(void* target, void* source, std::size_t bytes) override {
    upload(target, 0, source, bytes);
  }
  void fill_words(void* words, long count, std::uint64_t word) override {
    over_words(count, [&](long begin, long end) { fill_range(words, begin, end, word); });
  }
  std::uint64_t digest_words(void* words, long count) override {
    std::atomic<std::uint64_t> total = 0;
    over_words(count, [&](long begin, long end) { total += digest_range(words, begin, end); });
    return total;
  }
  void read_through(void* floats, long count, void* result) override {
    read_with_backend(floats, count, result);
  }

 protected:
  // A range that may fit this thread's caches is not shared with other threads.
  virtual void over_words(long count, FunctionRef<long, long> work) {
    parallel_ranges(count, 8 * light_grain, work);
  }

  // A page goes to the memory node of the thread that writes it first.
  virtual void first_touch(char* memory, long bytes) {
    for (long offset = 0; offset < bytes; offset += 4096) memory[offset] = 0;
  }
};

}  // namespace paceline::detail
