// The tables that follow a run's own, for what its cases show together. The text is printable.
#pragma once

#include <string>
#include <vector>

#include "model/run.hpp"
#include "output/tables/text_table.hpp"

namespace paceline {

struct FindingsTable {
  std::string title;
  std::vector<TextColumn> columns;
  std::vector<TextRow> rows;  // at least one
};

// Break-even sizes, the costs in a transfer study, and the ceilings in a probe.
std::vector<FindingsTable> run_findings(const Run& run);

// With its title, and an empty line after it.
std::string terminal_findings(const FindingsTable& table, Style style);

// A probe's ceilings beside their theoretical limits: a table for each piece of hardware, with a
// column for each back end that reaches it.
std::vector<FindingsTable> probe_tables(const Run& run);

// Those tables and the cases that went wrong, without the run's own table.
std::string probe_summary(const Run& run, Style style);

}  // namespace paceline
