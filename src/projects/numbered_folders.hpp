// A build has a further folder for each command that wants it while others measure theirs.
#pragma once

#include "process/files.hpp"

namespace paceline {

// Their names are all of one length.
fs::path numbered_build_folder(const fs::path& parent, const std::string& key, int number);

int number_of_last_build(const fs::path& parent, const std::string& key);

// Those after `used` that are idle. The second stays, so that it too is rebuilt incrementally.
void remove_spare_build_folders(const fs::path& parent, const std::string& key, int used);

}  // namespace paceline
