#include "projects/folder_locks.hpp"

namespace paceline {
namespace {

fs::path lease_file(const fs::path& folder) {
  return folder.string() + ".lease";
}

}  // namespace

void add_lease(const fs::path& folder, Leases& leases) {
  leases.push_back(
      std::make_shared<FileLock>(FileLock::acquire(lease_file(folder), FileLock::Mode::shared)));
}

std::optional<FileLock> lock_unless_leased(const fs::path& folder) {
  return FileLock::try_acquire(lease_file(folder), FileLock::Mode::exclusive);
}

}  // namespace paceline
