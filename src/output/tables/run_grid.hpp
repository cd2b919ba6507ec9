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
  const Result* serial = nullptr;  // the portable serial case to measure a speed-up against
};

struct GridRow {
  std::vector<GridCell> cells;  // at least one, in order of column

  const CaseId& id() const { return cells.front().result->id; }
};

struct RunGrid {
  Strings columns;            // omp:tuned, with @machine if there are several
  std::vector<GridRow> rows;  // benchmarks as first seen, then parameters in numeric order
};

// A case that the run holds twice gets a second row.
RunGrid arrange_run(const Run& run);

// False for another tool's program, whose "back end" is its driver.
bool is_native_backend(const std::string& backend);

}  // namespace paceline
