// The tables that --details adds: each case's errors, kernels, further times and GPU state.
#pragma once

#include <vector>

#include "model/comparison.hpp"
#include "output/tables/run_findings.hpp"
#include "output/tables/run_grid.hpp"

namespace paceline {

// Tables and columns that no case has anything for are left out.
std::vector<FindingsTable> detail_tables(const RunGrid& grid);
std::vector<FindingsTable> detail_tables(const Comparison& comparison);

// Printable, and short enough for a line or two. The JSON has the whole name.
std::string kernel_label(const KernelUse& kernel);

}  // namespace paceline
