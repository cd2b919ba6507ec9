// A probe's ceilings beside their theoretical limits.
#pragma once

#include "output/tables/run_findings.hpp"

namespace paceline {

// One for each piece of hardware, with a column for each back end that reaches it.
std::vector<FindingsTable> probe_tables(const Run& run);

// Those tables and the cases that went wrong, without the run's own table.
std::string probe_summary(const Run& run, Style style);

}  // namespace paceline
