// The user's files that a source file is built from, found without a compiler.
#pragma once

#include <functional>
#include "toolchains/toolchain.hpp"

namespace paceline {

// Those of the flags, where they are the user's own.
std::vector<fs::path> include_folders(const BuildSettings& build);

// The file that a line includes, whatever conditions stand around it; empty for none.
using IncludedName = std::function<std::string(std::string_view line)>;
std::string name_in_include(std::string_view line);

// `source`, if there is such a file, and all that it includes by a relative name.
std::vector<fs::path> with_included_files(const fs::path& source,
                                          const std::vector<fs::path>& search_folders,
                                          const IncludedName& name_in = name_in_include);

}  // namespace paceline
