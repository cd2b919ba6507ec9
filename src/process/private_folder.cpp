#include "process/private_folder.hpp"

#include <cstdlib>
#include <cstring>
#include <utility>
#include <vector>

#include "model/error.hpp"

namespace paceline {
namespace {

constexpr const char* private_prefix = "private.";
constexpr const char* owner_lock = "in-use.lock";

// Shared while a folder is there but not yet locked, which would make it look abandoned.
fs::path making_lock(const fs::path& parent) {
  return parent / "making.lock";
}

void remove_unless_in_use(const fs::path& folder) {
  try {
    if (!FileLock::try_acquire(folder / owner_lock, FileLock::Mode::exclusive)) return;
  } catch (const UserError&) {
    return;  // it is another user's, or has just gone
  }
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

}  // namespace

PrivateFolder::PrivateFolder(const fs::path& parent) {
  const FileLock making = FileLock::acquire(making_lock(parent), FileLock::Mode::shared);
  std::string name = parent / (std::string(private_prefix) + "XXXXXX");
  if (mkdtemp(name.data()) == nullptr)
    throw UserError("cannot make {}: {}", name, std::strerror(errno));
  path_ = name;
  in_use_ = FileLock::acquire(path_ / owner_lock, FileLock::Mode::exclusive);
}

PrivateFolder::PrivateFolder(PrivateFolder&& other) noexcept
    : path_(std::exchange(other.path_, {})), in_use_(std::move(other.in_use_)) {}

PrivateFolder::~PrivateFolder() {
  in_use_.reset();  // NFS keeps a file that is open, and with it the folder
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

void remove_abandoned_folders(const fs::path& parent) {
  try {
    std::vector<fs::path> folders;
    for (const auto& entry : fs::directory_iterator(parent)) {
      if (entry.path().filename().string().starts_with(private_prefix)) folders.push_back(entry);
    }
    if (folders.empty()) return;
    const auto making = FileLock::try_acquire(making_lock(parent), FileLock::Mode::exclusive);
    if (!making) return;
    for (const fs::path& folder : folders) remove_unless_in_use(folder);
  } catch (const std::runtime_error&) {
    return;  // a later command tries again
  }
}

}  // namespace paceline
