// What the built-in benchmarks and users' own source files share.
#pragma once

#include "kinds/kind.hpp"
#include "suite/catalog.hpp"

namespace paceline {

// With a Recipe for each back end and variant. The source kind prepares it.
Benchmark source_benchmark(const fs::path& source, const Description& description,
                           const BenchmarkInfo& info, const Operand& operand);

// With those of its variants. Returns the bytes that it freed.
std::uintmax_t remove_source_builds(const fs::path& source, const Workdir& workdir);

// The built-in sources that hold a benchmark which the selector names, each with only those.
std::vector<BuiltInSource> built_in_sources_for(const Selector& selector);

}  // namespace paceline
