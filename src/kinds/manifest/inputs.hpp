// Keeps -o from replacing a file that a manifest names.
#pragma once

#include "request/request.hpp"
#include "suite/manifest.hpp"

namespace paceline {

// Throws UserError.
void protect_suite_inputs(const ManifestSuite& suite, const Request& request);

}  // namespace paceline
