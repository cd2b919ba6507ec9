// Keeps a folder of the workdir as it is while a command measures what is in it.
#pragma once

#include "projects/project.hpp"

namespace paceline {

// The folder need not exist yet.
void add_lease(const fs::path& folder, Leases& leases);

// Nothing while the folder has a lease. Otherwise it gets none as long as the result exists.
std::optional<FileLock> lock_unless_leased(const fs::path& folder);

}  // namespace paceline
