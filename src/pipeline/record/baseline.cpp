#include "pipeline/record/baseline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "analysis/compare.hpp"
#include "model/metric_choice.hpp"
#include "pipeline/record/records.hpp"

namespace paceline {
namespace {

constexpr std::size_t runs_of_history = 20;

using CaseKey = std::pair<std::string, std::string>;  // its name and its machine
using CaseKeys = std::set<CaseKey>;

CaseKey key_of(const Result& result) {
  return {result.id.name(), result.machine};
}

// The newest first.
std::vector<RunEntry> runs_named(const std::string& name, Store& store) {
  std::vector<RunEntry> runs = store.entries();
  std::erase_if(
      runs, [&](const RunEntry& each) { return each.is_comparison || each.about.name != name; });
  std::ranges::sort(runs, {}, [](const RunEntry& each) {
    return RunReference::parse(each.reference).value_or(RunReference()).back;
  });
  return runs;
}

bool is_finished(const RunEntry& entry) {
  return entry.about.complete;
}

Baseline first_of_lineage(std::vector<RunEntry> lineage, Store& store) {
  return {.label = lineage.front().reference,
          .run = std::get<Run>(store.load(lineage.front().id)),
          .lineage = std::move(lineage),
          .stands_for_name = true};
}

CaseKeys cases_lacking_a_base(const Run& base, const Run& judged) {
  CaseKeys lacking;
  for (const Result& result : judged.results) {
    if (result.status == Status::ok) lacking.insert(key_of(result));
  }
  for (const Result& result : base.results) {
    if (result.status == Status::ok) lacking.erase(key_of(result));
  }
  return lacking;
}

// Takes them off `wanted`. Returns how many there were.
std::size_t take_cases(const Run& earlier, CaseKeys& wanted, Run& base) {
  CaseKeys found;
  const auto kept = std::ssize(base.results);
  for (const Result& result : earlier.results) {
    if (result.status != Status::ok || !wanted.contains(key_of(result))) continue;
    found.insert(key_of(result));
    base.results.push_back(result);
  }
  const auto is_replaced = [&](const Result& result) { return found.contains(key_of(result)); };
  const auto own_end = base.results.begin() + kept;
  base.results.erase(std::remove_if(base.results.begin(), own_end, is_replaced), own_end);
  for (const CaseKey& key : found) wanted.erase(key);
  return found.size();
}

void say_where_from(std::size_t taken, Baseline& baseline) {
  if (taken == 0) return;
  baseline.warnings.push_back(fmt::format("{} has no value for {}, so an earlier run's is used",
                                          baseline.label, counted(taken, "case")));
}

// What the last run with the same selection had is wanted too, so that its loss is `removed`.
void want_selected_cases(const Baseline& baseline, const Run& judged, Store& store,
                         CaseKeys& wanted) {
  const auto alike = std::ranges::find_if(baseline.lineage, [&](const RunEntry& each) {
    return is_finished(each) && each.about.selection == judged.about.selection;
  });
  if (judged.about.selection.empty() || alike == baseline.lineage.end() ||
      alike == baseline.lineage.begin()) {
    return;
  }
  wanted.merge(cases_lacking_a_base(baseline.run, std::get<Run>(store.load(alike->id))));
}

void take_cases_from_lineage(Baseline& baseline, const Run& judged, Store& store) {
  CaseKeys wanted = cases_lacking_a_base(baseline.run, judged);
  want_selected_cases(baseline, judged, store, wanted);
  std::size_t taken = 0;
  for (const RunEntry& entry : std::span(baseline.lineage).subspan(1)) {
    if (wanted.empty()) break;
    const bool is_judged = entry.about.started == judged.about.started &&
                           entry.about.command_line == judged.about.command_line &&
                           entry.about.name == judged.about.name;
    if (!is_finished(entry) || is_judged) continue;
    bool has_some = false;
    store.scan_values(entry.id, [&](const StoredValue& stored) {
      has_some = has_some || wanted.contains({stored.name, stored.machine});
    });
    if (has_some) taken += take_cases(std::get<Run>(store.load(entry.id)), wanted, baseline.run);
  }
  say_where_from(taken, baseline);
}

}  // namespace

Baseline load_baseline(const std::string& reference, Context& context) {
  Baseline baseline{reference, load_run(reference, context)};
  const std::string name = baseline.run.about.name;
  if (name.empty() || is_result_file(reference, context)) return baseline;
  Store store = store_with(reference, context);
  std::vector<RunEntry> runs = runs_named(name, store);
  if (const auto finished = std::ranges::find_if(runs, is_finished);
      reference == name && finished != runs.end() && finished != runs.begin()) {
    return first_of_lineage({finished, runs.end()}, store);
  }
  baseline.lineage = {std::ranges::find(runs, store.resolve(reference), &RunEntry::id), runs.end()};
  baseline.stands_for_name = RunReference::parse(reference).value_or(RunReference()).name == name;
  return baseline;
}

std::optional<Baseline> default_baseline(Context& context) {
  std::optional<Store> store = existing_store(context);
  if (!store || !store->find(baseline_name)) return std::nullopt;
  const std::vector<RunEntry> runs = runs_named(baseline_name, *store);
  const auto finished = std::ranges::find_if(runs, is_finished);
  if (finished == runs.end()) return std::nullopt;
  return first_of_lineage({finished, runs.end()}, *store);
}

Baseline fit_baseline(Baseline baseline, const Run& judged, const Judging& judging,
                      Context& context) {
  if (baseline.lineage.empty()) return baseline;
  Store store = store_with(baseline.label, context);
  if (baseline.stands_for_name) take_cases_from_lineage(baseline, judged, store);
  // The index has the main metric's median alone, and is much quicker to read.
  const auto has_processes = [](const Result& result) {
    return !result.metrics.empty() && result.metrics.front().processes.size() > 1;
  };
  if (MetricChoice(judging.metric).name.empty() &&
      std::ranges::none_of(baseline.run.results, has_processes)) {
    baseline.history =
        store.history_of_values(baseline.lineage.front().id, baseline.run, runs_of_history);
    return baseline;
  }
  for (std::size_t i = 0; i < std::min(baseline.lineage.size(), runs_of_history); ++i)
    baseline.history.push_back(std::get<Run>(store.load(baseline.lineage[i].id)));
  return baseline;
}

void take_cases_from_history(Baseline& baseline, const Run& judged) {
  CaseKeys wanted = cases_lacking_a_base(baseline.run, judged);
  std::size_t taken = 0;
  for (const Run& earlier : baseline.history) taken += take_cases(earlier, wanted, baseline.run);
  say_where_from(taken, baseline);
}

Comparison compare_with(const Baseline& baseline, const Run& run, const std::string& label,
                        const Judging& judging) {
  Comparison comparison = compare_runs(baseline.run, run,
                                       {.margin = judging.margin,
                                        .metric = judging.metric,
                                        .base_label = baseline.label,
                                        .next_label = label,
                                        .history = baseline.history});
  std::ranges::copy(baseline.warnings, std::back_inserter(comparison.warnings));
  return comparison;
}

}  // namespace paceline
