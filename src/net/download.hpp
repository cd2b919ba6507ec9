// Fetches one file, whole or not at all, and limits the disk space that it and its contents take.
#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <functional>
#include <string>

#include "process/files.hpp"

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

// `total` is 0 while it is not known.
using OnDownloadProgress = std::function<void(std::uintmax_t bytes, std::uintmax_t total)>;

// `url` is http, https or file, or an absolute path. `target` appears only once the content is
// complete and, unless `sha256` is empty, has that digest. The caller holds a lock. Throws
// UserError.
void download(const std::string& url, const std::string& sha256, const fs::path& target,
              const OnDownloadProgress& on_progress = {});

// In lower case.
std::string sha256_of_file(const fs::path& file);

}  // namespace paceline
