// Host memory in mappings of its own, and loops over it on all cores.
#pragma once

#include <cstddef>
#include <memory>

namespace paceline::detail {

// This many bytes on either side of a mapping are inaccessible, so that an overrun crashes.
inline constexpr std::size_t guard_page_bytes = 1U << 20;

// Zeroed and untouched, in huge pages where the system has them.
void* allocate_pages(std::size_t bytes);
void release_pages(void* memory);

// For the arrays that kernels work on: aligned to 256 bytes.
void* allocate_array(std::size_t bytes);
void release_array(void* memory);

// Whether a forked process gets zeros in place of the mapping that holds `address`. Otherwise this
// process's next write would copy the page, and break up a huge one.
void set_wiped_on_fork(const void* address, bool wiped);

// Whether this process has read or written the mapping since `forget_accesses`, which clears that
// record for all its memory. Linux keeps it for paging; where it does not, the answer is true.
void forget_accesses();
bool was_accessed(const void* address);

class HostMemory {
 public:
  HostMemory() = default;
  explicit HostMemory(std::size_t bytes) : data_(allocate_pages(bytes)) {}

  void* data() const { return data_.get(); }

 private:
  struct Release {
    void operator()(void* memory) const { release_pages(memory); }
  };

  std::unique_ptr<void, Release> data_;
};

// Elements for one thread to take at a time, in loops that do little for each.
inline constexpr long light_grain = 1L << 18;

}  // namespace paceline::detail
