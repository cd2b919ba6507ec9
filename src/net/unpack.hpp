// Unpacks an archive that nobody has vouched for.
#pragma once

#include <string>

#include "process/files.hpp"

namespace paceline {

// An archive may unpack to this many times its own size, or to the allowance if that is more.
inline constexpr std::uintmax_t most_archive_growth = 500;
inline constexpr std::uintmax_t archive_allowance = std::uintmax_t{128} << 20;
inline constexpr std::uintmax_t most_archive_entries = 2'000'000;

// Any tar, zip or 7z file. An entry or a link that leads out of `folder` is a UserError that names
// `origin`, and so is a damaged archive, or one past these limits or the disk's usable space. The
// caller then discards the folder.
void unpack_archive(const fs::path& file, const fs::path& folder, const std::string& origin);

}  // namespace paceline
