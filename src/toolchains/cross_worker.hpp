// paceline-worker for another architecture, compiled on demand from its installed source.
#pragma once

#include "store/workdir.hpp"
#include "toolchains/ninja.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {

// A static program. Throws UserError if it does not build.
fs::path build_worker_for(const Target& target, const Workdir& workdir, const OnBuildStep& on_step);

}  // namespace paceline
