// The run that another is compared with, and its history.
#pragma once

#include "jobs/matchup.hpp"

namespace paceline {

inline constexpr const char* baseline_name = "baseline";

// A run to compare with, and the earlier runs of its name.
struct Baseline {
  std::string label;
  Run run;
  std::vector<Run> history;
};

// To be judged by `metric`; empty for the main one.
Baseline load_baseline(const std::string& reference, Context& context,
                       const std::string& metric = "");

// The newest finished run named `baseline`, if there is one.
std::optional<Baseline> default_baseline(Context& context, const std::string& metric);

// Unpaired.
Comparison compare_with(const Baseline& baseline, const Run& run, const std::string& label,
                        const Judging& judging);

}  // namespace paceline
