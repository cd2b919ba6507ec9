// Which results of two runs, and of the base's history, belong to the same case.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/run.hpp"

namespace paceline {

// The results of one case in one run: several if it was repeated under one name.
using Repetitions = std::vector<const Result*>;

// Nothing is stored of a masked value, so two names with masks may be equal and their cases not.
enum class MaskMatch {
  none,
  assumed,  // each run has one value behind the mask, or both selected the same cases
  refused,  // the base's case of this name may be any of several, and is left out
};

struct MatchedCase {
  Repetitions base;  // empty if only the other side has the case
  Repetitions next;
  std::vector<Repetitions> history;  // the base's case, in each run that has it
  MaskMatch mask = MaskMatch::none;
};

struct Matching {
  std::vector<MatchedCase> cases;  // points into the runs

  // Those of "backend", "variant" and "machine" of which each run holds one value, and not the same
  // one. Cases are matched on the rest.
  Settings base_settings;
  Settings next_settings;
};

Matching match_cases(const Run& base, const Run& next, const std::vector<Run>& history);

// The metric over all repetitions that are ok, with their finite samples pooled in the first one's
// unit. Empty if none has it.
std::optional<Metric> pooled_metric(const Repetitions& repetitions, const std::string& name);

}  // namespace paceline
