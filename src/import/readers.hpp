// The formats that belong to no driver: those of each tool, in the order in which they are tried.
#pragma once

#include "formats/known_format.hpp"

namespace paceline {

KnownFormats own_formats();
KnownFormats hyperfine_formats();
KnownFormats nvbench_formats();
KnownFormats ur_formats();
KnownFormats lnt_formats();
KnownFormats lit_formats();
KnownFormats compute_benchmarks_formats();
KnownFormats babelstream_formats();
KnownFormats unibench_formats();
KnownFormats brook_formats();
KnownFormats velocity_bench_formats();

}  // namespace paceline
