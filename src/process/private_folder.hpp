// A folder that lasts no longer than its process. What a killed process leaves is removed later.
#pragma once

#include "process/files.hpp"

namespace paceline {

class PrivateFolder {
 public:
  // A new one in `parent`, which must exist. Throws UserError.
  explicit PrivateFolder(const fs::path& parent);
  PrivateFolder(PrivateFolder&& other) noexcept;
  ~PrivateFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  std::optional<FileLock> in_use_;
};

// The private folders in `parent` whose processes have died. It never throws.
void remove_abandoned_folders(const fs::path& parent);

}  // namespace paceline
