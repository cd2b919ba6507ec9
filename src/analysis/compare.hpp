// Verdicts on two stored runs, which were not measured in pairs; see docs/verdicts.md.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/comparison.hpp"

namespace paceline {

struct CompareOptions {
  std::optional<double> margin;  // if the user gave one
  std::string metric;            // as given to --metric
  std::string base_label;
  std::string next_label;
  // The base and earlier runs under its name, by date in either direction. May be empty.
  std::vector<Run> history;
};

// Lists the new run's cases in its order, then those that only the base has. Values are in the new
// run's units. Throws UserError if no case has the metric, or its direction is unknown.
Comparison compare_runs(const Run& base, const Run& next, const CompareOptions& options);

}  // namespace paceline
