// A run's results arranged in a row per benchmark and parameters, and a column per back end,
// variant and machine. A grid points into its run.
#pragma once

#include <string>
#include <vector>

#include "model/run.hpp"
#include "model/text.hpp"

namespace paceline {

struct GridCell {
  std::size_t column = 0;
  const Result* result = nullptr;
  const Result* reference = nullptr;  // the case to measure a speed-up against
};

struct GridRow {
  std::vector<GridCell> cells;  // at least one, in order of column

  const CaseId& id() const { return cells.front().result->id; }
};

struct RunGrid {
  Strings columns;            // omp:tuned, with @machine if there are several
  std::vector<GridRow> rows;  // benchmarks as first seen, then parameters in numeric order
  std::string reference;      // the column that speed-ups are over; empty if there is none
};

// A case that the run holds twice gets a second row. Speed-ups are over `relative_to`, or over the
// portable serial column if that is empty.
RunGrid arrange_run(const Run& run, const std::string& relative_to = "");

// Whether the case is in a column such as cuda, cuda:vendor or cuda:vendor@host, in any letter
// case.
bool is_in_column(const CaseId& id, const std::string& machine, const std::string& column);

// False for another tool's program, whose "back end" is its driver.
bool is_native_backend(const std::string& backend);

}  // namespace paceline
