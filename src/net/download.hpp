// Fetches one file, whole or not at all.
#pragma once

#include <functional>
#include <string>

#include "process/files.hpp"

namespace paceline {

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
