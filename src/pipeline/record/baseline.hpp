// The run that another is compared with, and its history.
#pragma once

#include "model/run_entry.hpp"
#include "request/context.hpp"
#include "request/job.hpp"

namespace paceline {

inline constexpr const char* baseline_name = "baseline";

// A run to compare with, and the earlier runs of its name.
struct Baseline {
  std::string label;
  Run run;
  std::vector<Run> history;
  Strings warnings;

  // Of a stored run with a name: itself and the earlier runs of that name, the newest first.
  std::vector<RunEntry> lineage;
  bool stands_for_name = false;  // and not for one run, as a number does
};

// A name alone means its newest finished run. The result has no history yet.
Baseline load_baseline(const std::string& reference, Context& context);

// The newest finished run named `baseline`, if there is one.
std::optional<Baseline> default_baseline(Context& context);

// Adds the history of the judged metric, and the cases of `judged` that only an earlier run of the
// name has, as after a run with --filter.
Baseline fit_baseline(Baseline baseline, const Run& judged, const Judging& judging,
                      Context& context);

// The same for cases alone, from a history that is loaded whole.
void take_cases_from_history(Baseline& baseline, const Run& judged);

// Unpaired.
Comparison compare_with(const Baseline& baseline, const Run& run, const std::string& label,
                        const Judging& judging);

}  // namespace paceline
