// Tells whether two programs are the same code: over time for --resume, and between two sides.
#pragma once

#include "pipeline/prepare/workload.hpp"
#include "request/sides.hpp"

namespace paceline {

// For `event::Prepared`: each program, and each library and script behind it.
Settings build_identities(const Workload& workload, const fs::path& folder);

// What to say if the sides are built differently, and yet some pair runs the same code on both.
std::optional<std::string> identical_programs_warning(const Sides& sides, const Plan& plan,
                                                      Context& context);

}  // namespace paceline
