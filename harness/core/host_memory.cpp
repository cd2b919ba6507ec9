#include "core/host_memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <stdexcept>
#include <string_view>
#include <thread>
#include <vector>

#include "core/host.hpp"
#include "paceline/case.hpp"

namespace paceline::detail {
namespace {

constexpr std::size_t page_bytes = 4096;

// Arrays of equal size would all start at the same place in a page, where loads wait for unrelated
// stores and fall into the same cache sets. The place depends only on how many arrays there are, so
// that a case is laid out alike whatever ran before it.
std::size_t live_arrays = 0;

}  // namespace

void* allocate_pages(std::size_t bytes) {
  void* mapped =
      mmap(nullptr, bytes + page_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) {
    throw std::runtime_error("cannot allocate " + std::to_string(bytes) + " bytes");
  }
  madvise(mapped, bytes + page_bytes, MADV_HUGEPAGE);
  return static_cast<char*>(mapped) + (live_arrays++ * 768) % page_bytes;
}

void release_pages(void* memory, std::size_t bytes) {
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(memory) % page_bytes;
  munmap(static_cast<char*>(memory) - offset, bytes + page_bytes);
  --live_arrays;
}

void parallel_ranges(long count, long grain, FunctionRef<long, long> work) {
  std::atomic<long> next = 0;
  std::exception_ptr error;
  std::once_flag first_error;
  const auto take_ranges = [&] {
    try {
      for (long begin = next.fetch_add(grain); begin < count; begin = next.fetch_add(grain)) {
        work(begin, std::min(begin + grain, count));
      }
    } catch (...) {
      std::call_once(first_error, [&] { error = std::current_exception(); });
      next = count;
    }
  };

  std::vector<std::thread> helpers(
      std::clamp<long>(count / grain, 1, static_cast<long>(host::processors().size())) - 1);
  for (std::thread& helper : helpers) {
    helper = std::thread([&] {
      host::run_on(host::processors());  // the main thread may be pinned
      take_ranges();
    });
  }
  take_ranges();
  for (std::thread& helper : helpers) helper.join();
  if (error) std::rethrow_exception(error);
}

std::uint64_t checksum(const void* data, std::size_t bytes) {
  const std::string_view all(static_cast<const char*>(data), bytes);
  std::atomic<std::uint64_t> total = 0;
  parallel_ranges(static_cast<long>(bytes), 8 * light_grain, [&](long begin, long end) {
    total += Random(std::hash<std::string_view>{}(all.substr(begin, end - begin)) + begin)();
  });
  return total;
}

}  // namespace paceline::detail
