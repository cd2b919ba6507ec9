// The benchmarks of a paceline.toml. Its projects are built here, since programs list their own
// cases.
#pragma once

#include "kinds/listing.hpp"
#include "pipeline/resolve/operands.hpp"
#include "projects/project.hpp"

namespace paceline {

// With only the entries that the operand names.
std::vector<ManifestSuite> selected_suites(const Operand& operand);

void offer_manifest(const Operand& operand, Workshop& workshop, Offers& offers);

}  // namespace paceline
