// The cases of the `transfer` suite, or of one of Brook's files, and the costs that they show.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/run.hpp"
#include "stats/cost_line.hpp"

namespace paceline {

// Times are in seconds, and no_value where they are not known.
struct TransferRow {
  std::int64_t length = 0;
  std::int64_t runs = 0;
  double steps = 0;  // multiply-adds for each float in a run
  double total = no_value;
  double upload = no_value;
  double kernel = no_value;  // of all the runs
  double download = no_value;

  double floats() const { return 4 * static_cast<double>(length) * static_cast<double>(length); }
  double bytes() const { return floats() * sizeof(float); }
};

// One back end on one machine.
struct TransferStudy {
  std::string column;             // with @machine unless that is the local one
  std::vector<TransferRow> rows;  // by length, then runs
};

bool is_transfer_case(const CaseId& id);

// Only cases that are ok and have no flag count.
std::vector<TransferStudy> transfer_studies(const Run& run);

// Sizes are the grid's bytes.
struct TransferCosts {
  std::optional<CostLine> upload;
  std::optional<CostLine> launch;  // for one run, from the rows with the most runs
  std::optional<CostLine> download;
};

TransferCosts fit_transfer_costs(const TransferStudy& study);

}  // namespace paceline
