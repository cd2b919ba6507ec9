// The user's files that a source file is built from, found without a compiler.
#pragma once

#include "pipeline/resolve/operands.hpp"

namespace paceline {

// Of its file, or else the current one.
fs::path folder_of(const Operand& operand);

// Those of the flags, where they are the user's own.
std::vector<fs::path> include_folders(const BuildSettings& build);

// `source`, if there is such a file, and all that it includes by a relative name.
std::vector<fs::path> with_included_files(const fs::path& source,
                                          const std::vector<fs::path>& search_folders);

// Of a C++ source with its variants, or of a Futhark program; none for other operands.
std::vector<fs::path> source_files_of(const Operand& operand, const BuildSettings& build);

}  // namespace paceline
