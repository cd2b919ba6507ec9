// What `paceline ur` compares with: stored runs, and those in the runner's results folder.
#pragma once

#include "pipeline/record/records.hpp"

namespace paceline {

// Stores the files that no earlier call has. One that cannot be read gets a warning.
void pick_up_runner_results(const fs::path& folder, Context& context);

// The finished runs of that name, or that result file; nothing if there is none.
std::optional<Baseline> find_ur_baseline(const std::string& name, std::size_t newest,
                                         Context& context);

// The labels under which the runner may know a case: its name within its suite, and "SUITE NAME".
Strings runner_labels(const CaseId& id);

// Gives the runner's results the names of the cases of `run` that have their labels.
void adopt_case_names(Baseline& baseline, const Run& run);

// Each value becomes the "average" or "median" of that case in the newest runs that have it.
void pool_baseline(Baseline& baseline, const std::string& how, std::size_t newest);

}  // namespace paceline
