// Tells what each WHAT on the command line is, without building or running anything.
#pragma once

#include "kinds/kind.hpp"

namespace paceline {

// Throws UserError, with the nearest names, for one that is none of these.
std::vector<Operand> read_operands(const Request& request, const fs::path& workdir);

// The same, but none if they name files of a commit that `bisect --repo` has yet to build.
std::vector<Operand> operands_before_checkout(const Request& request, const fs::path& workdir);

// What a command without WHAT means: ./paceline.toml if there is one, or else `otherwise`.
Strings default_whats(const Strings& otherwise);

// How to end a sentence which says that the folder has no manifest: with one to start from.
std::string manifest_advice(const fs::path& folder);

}  // namespace paceline
