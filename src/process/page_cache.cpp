#include "process/page_cache.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "process/descriptor.hpp"

namespace paceline {
namespace {

constexpr std::size_t most_held_pages = 256;

Descriptor open_for_paging(const std::string& file) {
  return Descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC));
}

void drop_pages(const std::string& file) {
  const Descriptor opened = open_for_paging(file);
  if (!opened.is_open()) return;
  fdatasync(opened.get());  // pages that are not yet on disk would stay
  posix_fadvise(opened.get(), 0, 0, POSIX_FADV_DONTNEED);
}

void load_pages(const std::string& file) {
  const Descriptor opened = open_for_paging(file);
  if (!opened.is_open()) return;
  std::array<char, 64 << 10> bytes{};
  while (read(opened.get(), bytes.data(), bytes.size()) > 0) {
  }
}

}  // namespace

void move_to_new_pages(Strings files, std::mt19937_64& random) {
  for (const std::string& file : files) drop_pages(file);

  // The kernel hands out first what was freed last, so a random number of pages is taken meanwhile.
  const std::size_t bytes = (1 + random() % most_held_pages) * sysconf(_SC_PAGESIZE);
  void* held = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  std::ranges::shuffle(files, random);
  for (const std::string& file : files) load_pages(file);
  if (held != MAP_FAILED) munmap(held, bytes);
}

}  // namespace paceline
