// `paceline suite`: other people's suites, each a manifest in the workdir.
#pragma once

#include "request/context.hpp"
#include "suite/manifest_editing.hpp"

namespace paceline {

// The manifests, in order of name.
std::vector<fs::path> added_suite_files(const Context& context);

// Both fetch the source, write nothing unless all is well, and return the manifest's path. A new
// suite without a benchmark takes its recipe from the paceline.toml in its source.
fs::path add_suite(const std::string& name, const SuiteChanges& changes, Context& context);
fs::path update_suite(const std::string& name, const SuiteChanges& changes, Context& context);

// With their builds; stored runs stay. All of them or none.
void remove_suites(const Strings& names, Context& context);

}  // namespace paceline
