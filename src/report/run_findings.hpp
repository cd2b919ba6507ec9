// The tables that follow a run's own, for what its cases show together. The text is printable.
#pragma once

#include <string>
#include <vector>

#include "model/run.hpp"
#include "report/text_table.hpp"

namespace paceline {

struct FindingsTable {
  std::string title;
  std::vector<TextColumn> columns;
  std::vector<TextRow> rows;  // at least one
};

// Break-even sizes, and the costs in a transfer study.
std::vector<FindingsTable> run_findings(const Run& run);

}  // namespace paceline
