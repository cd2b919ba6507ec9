#include "jobs/baseline.hpp"

#include <algorithm>

#include "analysis/compare.hpp"
#include "jobs/records.hpp"

namespace paceline {
namespace {

constexpr std::size_t runs_of_history = 20;

}  // namespace

Baseline load_baseline(const std::string& reference, Context& context, const std::string& metric) {
  Baseline baseline{reference, load_run(reference, context)};
  const Provenance& about = baseline.run.about;
  if (is_result_file(reference, context) || about.name.empty()) return baseline;
  Store store = store_with(reference, context);
  if (metric.empty()) {
    baseline.history =
        store.history_of_values(store.resolve(reference), baseline.run, runs_of_history);
    return baseline;
  }
  baseline.history = store.history(about.name, runs_of_history);
  // The run to be judged may have the same name, and must not widen its own interval.
  const auto own = std::ranges::find_if(baseline.history, [&](const Run& run) {
    return run.about.started == about.started && run.about.command_line == about.command_line;
  });
  baseline.history.erase(baseline.history.begin(), own);
  return baseline;
}

std::optional<Baseline> default_baseline(Context& context, const std::string& metric) {
  std::optional<Store> store = existing_store(context);
  for (int back = 0; store; ++back) {
    const std::string reference =
        back == 0 ? baseline_name : fmt::format("{}~{}", baseline_name, back);
    const std::optional<RunId> id = store->find(reference);
    if (!id) break;
    const Record record = store->load(*id);
    const Run* run = std::get_if<Run>(&record);
    if (run == nullptr || !run->about.complete) continue;
    Baseline baseline = load_baseline(std::to_string(*id), context, metric);
    baseline.label = reference;
    return baseline;
  }
  return std::nullopt;
}

Comparison compare_with(const Baseline& baseline, const Run& run, const std::string& label,
                        const Judging& judging) {
  return compare_runs(baseline.run, run,
                      {.margin = judging.margin.value_or(default_margin),
                       .metric = judging.metric,
                       .base_label = baseline.label,
                       .next_label = label,
                       .history = baseline.history});
}

}  // namespace paceline
