// The benchmarks of a paceline.toml. Its projects are built here, since programs list their own
// cases.
#pragma once

#include "kinds/build_context.hpp"
#include "projects/project.hpp"
#include "suite/manifest.hpp"

namespace paceline {

// SUITE/NAME. A program has names of its own below its entry's.
bool reaches_entry(const Selector& selector, const std::string& entry);

// With only the entries that the operand names.
std::vector<ManifestSuite> selected_suites(const Operand& operand);

void list_manifest(const Operand& operand, BuildContext& context, Listing& listing);

}  // namespace paceline
