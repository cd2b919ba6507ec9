// A temporary cache for the outputs of a user's reference code. It must not outlast the command,
// since that code may depend on any file, variable or library.
#pragma once

#include "process/private_folder.hpp"
#include "protocol/plan.hpp"

namespace paceline {

// Puts each `reference_prefix` that is a bare name into a new folder, which is removed with the
// result. Where no folder can be made, those programs get no cache.
std::optional<PrivateFolder> place_references(Plan& plan);

}  // namespace paceline
