// How much of a disk a download or an archive may take.
#pragma once

#include <fmt/format.h>

#include <filesystem>

namespace paceline {

// Nine tenths of what is free, so that the store and the logs can still be written.
inline std::uintmax_t usable_space(const std::filesystem::path& folder) {
  std::error_code unknown;  // which gives the largest number
  const std::filesystem::space_info space = std::filesystem::space(folder, unknown);
  // Some file systems in user space tell no size.
  return space.capacity == 0 ? UINTMAX_MAX : space.available / 10 * 9;
}

inline std::string beyond_usable_space(std::uintmax_t usable) {
  return fmt::format(
      "it needs over {} MiB, nine tenths of what the disk has free; choose another --workdir",
      usable >> 20);
}

}  // namespace paceline
