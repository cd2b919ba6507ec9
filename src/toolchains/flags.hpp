// The user's compiler and linker flags, made to mean the same in a build folder.
#pragma once

#include "model/text.hpp"
#include "process/files.hpp"

namespace paceline {

// Splits as a shell would. Paths become absolute, as seen from `folder`, and -I, -L, -D and -U are
// joined to their values.
Strings anchored_flags(const std::string& flags, const fs::path& folder);

// The flags that decide which headers and macros a source sees.
Strings preprocessor_flags(const Strings& flags);

bool sets_debug_level(const Strings& flags);

// Adds an rpath for each folder of libraries, so that they are found at run time too.
Strings with_run_paths(const Strings& link_flags);

}  // namespace paceline
