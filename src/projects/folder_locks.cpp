#include "projects/folder_locks.hpp"

namespace paceline {
namespace {

fs::path use_lock_file(const fs::path& folder) {
  return folder.string() + ".lease";
}

}  // namespace

FileLock lock_beside(const fs::path& path, const std::function<void()>& on_wait) {
  return FileLock::acquire(path.string() + ".lock", FileLock::Mode::exclusive, on_wait);
}

void mark_in_use(const fs::path& folder, UseLocks& locks) {
  locks.push_back(
      std::make_shared<FileLock>(FileLock::acquire(use_lock_file(folder), FileLock::Mode::shared)));
}

std::optional<FileLock> lock_unless_in_use(const fs::path& folder) {
  return FileLock::try_acquire(use_lock_file(folder), FileLock::Mode::exclusive);
}

}  // namespace paceline
