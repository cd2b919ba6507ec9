// Locks on the folders of the workdir: while one is written, and while its programs are measured.
#pragma once

#include "projects/project.hpp"

namespace paceline {

inline fs::path use_lock_file(const fs::path& folder) {
  return folder.string() + ".lease";
}

// The exclusive lock PATH.lock, for whoever makes or changes `path`.
inline FileLock lock_beside(const fs::path& path, const std::function<void()>& on_wait = {}) {
  return FileLock::acquire(path.string() + ".lock", FileLock::Mode::exclusive, on_wait);
}

// Adds a shared lock that keeps the folder as it is. The folder need not exist yet.
inline void mark_in_use(const fs::path& folder, UseLocks& locks) {
  locks.push_back(
      std::make_shared<FileLock>(FileLock::acquire(use_lock_file(folder), FileLock::Mode::shared)));
}

// Nothing while the folder is in use. Otherwise it cannot come into use while the result exists.
inline std::optional<FileLock> lock_unless_in_use(const fs::path& folder) {
  return FileLock::try_acquire(use_lock_file(folder), FileLock::Mode::exclusive);
}

}  // namespace paceline
