// Locks on the folders of the workdir: while one is written, and while its programs are measured.
#pragma once

#include "projects/project.hpp"

namespace paceline {

// The exclusive lock PATH.lock, for whoever makes or changes `path`.
FileLock lock_beside(const fs::path& path, const std::function<void()>& on_wait = {});

// Adds a shared lock that keeps the folder as it is. The folder need not exist yet.
void mark_in_use(const fs::path& folder, UseLocks& locks);

// Nothing while the folder is in use. Otherwise it cannot come into use while the result exists.
std::optional<FileLock> lock_unless_in_use(const fs::path& folder);

}  // namespace paceline
