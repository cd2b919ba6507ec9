// Where the files that come with paceline are: the harness, the suites and their descriptions.
#pragma once

#include "process/files.hpp"

namespace paceline {

// `part` is a folder of share/paceline, such as "harness", "suites" or "descriptions".
fs::path installed_folder(const std::string& part);

}  // namespace paceline
