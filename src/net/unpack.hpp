// Unpacks an archive that nobody has vouched for.
#pragma once

#include <string>

#include "process/files.hpp"

namespace paceline {

// Any tar, zip or 7z file. An entry or a link that leads out of `folder` is a UserError that names
// `origin`, and so is a damaged archive; the caller then discards the folder.
void unpack_archive(const fs::path& file, const fs::path& folder, const std::string& origin);

}  // namespace paceline
