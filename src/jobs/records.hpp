// Stored runs and result files, by the names that commands take for them.
#pragma once

#include "jobs/matchup.hpp"
#include "store/store.hpp"

namespace paceline {

inline constexpr const char* baseline_name = "baseline";

// Looking must not make a workdir.
std::optional<Store> existing_store(Context& context);

// A result file, or else NAME, NAME~2, last or a run's number. A file may hold several.
std::vector<Record> load_records(const std::string& reference, Context& context);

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

// Throws UserError for what holds no run, or several.
Run load_run(const std::string& reference, Context& context);

// Unpaired.
Comparison compare_with(const Baseline& baseline, const Run& run, const std::string& label,
                        const Judging& judging);

std::vector<RunEntry> stored_runs(Context& context);

// All of them or none. Returns how many.
std::size_t remove_runs(const Strings& references, Context& context);

// Nothing is stored unless every file can be read. Returns how many records there were.
std::size_t import_files(const Strings& files, const std::string& name, Context& context);

}  // namespace paceline
