#include "arrays/host_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <fstream>
#include <map>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <vector>

#include "core/host.hpp"
#include "paceline/case.hpp"

// Present under AddressSanitizer, which watches the ends of what malloc gives, but not of mappings.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] int __asan_address_is_poisoned(const volatile void* address);

namespace paceline::detail {
namespace {

using Mappings = std::map<char*, std::size_t, std::less<>>;  // without their fences

Mappings& mappings() {
  static Mappings all;
  return all;
}

Mappings::iterator mapping_of(const void* address) {
  const char* place = static_cast<const char*>(address);
  auto after = mappings().upper_bound(place);
  if (after == mappings().begin()) return mappings().end();
  --after;
  return place < after->first + after->second ? after : mappings().end();
}

[[noreturn]] void fail_to_allocate(std::size_t bytes) {
  throw std::runtime_error("cannot allocate " + std::to_string(bytes) + " bytes");
}

// Arrays of equal size would all start at the same place in a page, where loads wait for unrelated
// stores and fall into the same cache sets. The place depends only on how many arrays there are, so
// that a case is laid out alike whatever ran before it.
std::size_t live_arrays = 0;

}  // namespace

void* allocate_pages(std::size_t bytes) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t size = (bytes + page - 1) / page * page;
  void* mapped =
      mmap(nullptr, size + 2 * guard_page_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) fail_to_allocate(bytes);
  char* memory = static_cast<char*>(mapped) + guard_page_bytes;
  if (mprotect(memory, size, PROT_READ | PROT_WRITE) != 0) {
    munmap(mapped, size + 2 * guard_page_bytes);
    fail_to_allocate(bytes);
  }
  madvise(memory, size, MADV_HUGEPAGE);
  mappings()[memory] = size;
  return memory;
}

void release_pages(void* memory) {
  const auto mapping = mapping_of(memory);
  munmap(mapping->first - guard_page_bytes, mapping->second + 2 * guard_page_bytes);
  mappings().erase(mapping);
}

void* allocate_array(std::size_t bytes) {
  if (__asan_address_is_poisoned != nullptr) {
    void* memory = nullptr;
    if (posix_memalign(&memory, 256, bytes) != 0) fail_to_allocate(bytes);
    return memory;
  }
  const std::size_t offset = live_arrays * 768 % 4096;
  char* memory = static_cast<char*>(allocate_pages(offset + bytes)) + offset;
  ++live_arrays;
  return memory;
}

void release_array(void* memory) {
  if (__asan_address_is_poisoned != nullptr) {
    std::free(memory);
    return;
  }
  release_pages(memory);
  --live_arrays;
}

void set_wiped_on_fork(const void* address, bool wiped) {
  const auto mapping = mapping_of(address);
  if (mapping == mappings().end()) return;
  madvise(mapping->first, mapping->second, wiped ? MADV_WIPEONFORK : MADV_KEEPONFORK);
}

void forget_accesses() {
  std::ofstream("/proc/self/clear_refs") << 2;
  // The processor marks a page only when it looks it up, so its translations must go too.
  for (const auto& [memory, size] : mappings()) {
    mprotect(memory, size, PROT_NONE);
    mprotect(memory, size, PROT_READ | PROT_WRITE);
  }
}

bool was_accessed(const void* address) {
  const auto mapping = mapping_of(address);
  if (mapping == mappings().end()) return true;
  std::ifstream report("/proc/self/smaps");
  const std::string key = "Referenced:";
  bool is_inside = false;
  for (std::string line; std::getline(report, line);) {
    if (is_inside && line.starts_with(key)) return std::atol(line.c_str() + key.size()) > 0;
    is_inside = is_inside || std::strtoull(line.c_str(), nullptr, 16) ==
                                 reinterpret_cast<std::uintptr_t>(mapping->first);
  }
  return true;
}

void parallel_ranges(long count, long grain, FunctionRef<long, long> work) {
  if (count <= grain) {
    if (count > 0) work(0, count);
    return;
  }
  std::atomic<long> next = 0;
  std::atomic<int> raised =
      0;  // floating-point exceptions tell whether a reference took its inputs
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
      raised |= std::fetestexcept(FE_INVALID | FE_DIVBYZERO);
    });
  }
  take_ranges();
  for (std::thread& helper : helpers) helper.join();
  std::feraiseexcept(raised);
  if (error) std::rethrow_exception(error);
}

}  // namespace paceline::detail
