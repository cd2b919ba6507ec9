#include "arrays/words.hpp"

#include <atomic>
#include <cstring>

#include "arrays/host_memory.hpp"
#include "paceline/case.hpp"

namespace paceline::detail {

void fill_range(void* words, long begin, long end, std::uint64_t word) {
  for (long i = begin; i < end; ++i) std::memcpy(static_cast<char*>(words) + 8 * i, &word, 8);
}

std::uint64_t digest_range(const void* words, long begin, long end) {
  std::uint64_t total = 0;
  for (long i = begin; i < end; ++i) {
    std::uint64_t mixed = 0;
    std::memcpy(&mixed, static_cast<const char*>(words) + 8 * i, 8);
    mixed += static_cast<std::uint64_t>(i) * 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 32)) * 0xbf58476d1ce4e5b9;
    total += mixed ^ (mixed >> 29);
  }
  return total;
}

void fill_bytes(void* data, std::size_t bytes, std::uint64_t word) {
  const auto count = static_cast<long>(bytes / 8);
  parallel_ranges(count, light_grain,
                  [&](long begin, long end) { fill_range(data, begin, end, word); });
  std::memcpy(static_cast<char*>(data) + 8 * count, &word, bytes % 8);
}

std::uint64_t digest_bytes(const void* data, std::size_t bytes) {
  const auto count = static_cast<long>(bytes / 8);
  std::atomic<std::uint64_t> total = 0;
  parallel_ranges(count, light_grain,
                  [&](long begin, long end) { total += digest_range(data, begin, end); });
  std::uint64_t rest = 0;
  std::memcpy(&rest, static_cast<const char*>(data) + 8 * count, bytes % 8);
  return chain_digest(total, rest);
}

std::uint64_t chain_digest(std::uint64_t first, std::uint64_t second) {
  return Random(Random(first)() + second)();
}

}  // namespace paceline::detail
