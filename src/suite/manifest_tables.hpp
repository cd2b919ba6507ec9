// Reads the tables of a manifest: what a suite or a component builds, and a suite's benchmarks.
#pragma once

#include "suite/manifest.hpp"
#include "suite/manifest_values.hpp"

namespace paceline {

// `more_keys` are allowed in the table, and left to the caller.
ManifestProject read_project_table(const ManifestField& table, const fs::path& folder,
                                   const Strings& more_keys);

// The placeholders that the project's text may use, with empty values.
Settings placeholders_known_to(const ManifestProject& project);

// Adds the benchmark's name to `names`, and refuses one that is there already.
ManifestBenchmark read_benchmark_table(const ManifestField& table, Settings known,
                                       std::set<std::string>& names);

}  // namespace paceline
