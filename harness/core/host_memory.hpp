// Host arrays, and loops over them on all cores.
#pragma once

#include <cstddef>
#include <cstdint>

namespace paceline::detail {

// Zeroed and untouched, aligned to 256 bytes, in huge pages where the system has them.
void* allocate_pages(std::size_t bytes);
void release_pages(void* memory, std::size_t bytes);

class HostMemory {
 public:
  explicit HostMemory(std::size_t bytes) : data_(allocate_pages(bytes)), bytes_(bytes) {}
  HostMemory(const HostMemory&) = delete;
  HostMemory& operator=(const HostMemory&) = delete;
  ~HostMemory() { release_pages(data_, bytes_); }

  void* data() const { return data_; }

 private:
  void* data_;
  std::size_t bytes_;
};

// Elements for one thread to take at a time, in loops that do little for each.
inline constexpr long light_grain = 1L << 18;

std::uint64_t checksum(const void* data, std::size_t bytes);

}  // namespace paceline::detail
