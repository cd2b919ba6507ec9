#include "commands/history_sources.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "analysis/probe_readings.hpp"
#include "import/result_file.hpp"
#include "model/error.hpp"
#include "output/exports/history_report.hpp"
#include "output/tables/run_grid.hpp"
#include "pipeline/record/records.hpp"
#include "projects/git.hpp"
#include "request/overwriting.hpp"
#include "store/store.hpp"
#include "suite/selector.hpp"

namespace paceline {
namespace {

void add_saved_runs(Store& store, const std::vector<RunEntry>& entries,
                    const std::set<std::string>& names, HistoryBuilder& builder) {
  for (const RunEntry& entry : entries) {
    if (!names.contains(entry.about.name) || entry.is_comparison) continue;
    builder.begin_run(entry.about);
    store.scan_values(entry.id, [&](const StoredValue& stored) {
      builder.add(stored.name, stored.machine, stored.value, stored.unit, stored.load);
    });
  }
}

void add_runs_of_file(const fs::path& file, const std::string& default_name,
                      HistoryBuilder& builder) {
  for (Record& record : read_dated_records(file)) {
    Run* run = std::get_if<Run>(&record);
    if (run == nullptr) continue;
    if (run->about.started.empty())
      throw UserError("{} has no date; put one in its name, as in 2026-12-25.json", file.string());
    if (run->about.name.empty()) run->about.name = default_name;
    builder.begin_run(run->about);
    for (const Result& result : run->results) {
      if (result.status != Status::ok || result.metrics.empty()) continue;
      const Metric& main = result.metrics.front();
      builder.add(result.id.name(), result.machine, main.value, main.unit, [&] { return result; });
    }
  }
}

std::string folder_name_of(const fs::path& file) {
  return fs::absolute(file).lexically_normal().parent_path().filename();
}

// One bad night must not hide all the others.
void add_runs_of_folder(const fs::path& folder, HistoryBuilder& builder, Console& console) {
  std::vector<fs::path> files = result_files_in(folder);
  std::ranges::reverse(files);
  for (const fs::path& file : files) {
    protect_result_in_folder(file);
    try {
      add_runs_of_file(file, folder_name_of(file), builder);
    } catch (const UserError& error) {
      console.warn(fmt::format("left out: {}", error.what()));
    }
  }
}

History read_sources(const Strings& sources, Context& context) {
  std::optional<Store> store = existing_store(context);
  const std::vector<RunEntry> entries = store ? store->entries() : std::vector<RunEntry>{};
  std::set<std::string> saved;
  for (const RunEntry& entry : entries) {
    if (!entry.is_comparison && !entry.about.name.empty()) saved.insert(entry.about.name);
  }

  HistoryBuilder builder;
  std::set<std::string> names;
  if (sources.empty()) {
    names = saved;
    names.erase(probe_name);
  }
  for (const std::string& source : sources) {
    std::error_code unusable;
    if (saved.contains(source)) {
      names.insert(source);
    } else if (fs::is_directory(source, unusable)) {
      add_runs_of_folder(source, builder, context.console());
    } else if (fs::exists(source, unusable)) {
      add_runs_of_file(source, folder_name_of(source), builder);
    } else {
      throw UserError("there is no saved name, file or folder \"{}\"; {}", source,
                      saved.empty()
                          ? "`paceline run --save NAME` starts a history"
                          : "the nearest names are " +
                                join(nearest_names(source, {saved.begin(), saved.end()})));
    }
  }
  if (store) add_saved_runs(*store, entries, names, builder);
  return std::move(builder).finish();
}

// In the order of a run's table.
void choose_history_cases(History& history, const HistoryRequest& request) {
  std::ranges::stable_sort(history.cases, {}, [](const CaseHistory& each) -> const std::string& {
    return each.id.benchmark;
  });
  std::vector<CaseId> ids;
  Run all;
  for (const CaseHistory& each : history.cases) {
    ids.push_back(each.id);
    all.results.push_back({.id = each.id});
  }
  const std::vector<bool> passes = passes_filters(ids, request.filters, request.excludes);
  std::vector<CaseHistory> chosen;
  for (const RunGrid grid = arrange_run(all); const GridRow& row : grid.rows) {
    for (const GridCell& cell : row.cells) {
      const std::size_t index = cell.result - all.results.data();
      if (passes[index]) chosen.push_back(std::move(history.cases[index]));
    }
  }
  history.cases = std::move(chosen);
}

// Runs that do not name their repository get this folder's, if it has their name's newest commit.
void settle_repositories(History& history, const std::string& given) {
  Settings by_name;
  for (HistoryRun& run : std::views::reverse(history.runs)) {
    Provenance& about = run.about;
    if (!given.empty()) about.repository = given;
    if (!about.repository.empty() || commit_of(about).empty()) continue;
    const auto [known, is_new] = by_name.try_emplace(about.name);
    if (is_new) known->second = repository_address(fs::current_path(), commit_of(about));
    about.repository = known->second;
  }
}

}  // namespace

History gather_history(const HistoryRequest& request, Context& context) {
  History history = read_sources(request.sources, context);
  choose_history_cases(history, request);
  settle_repositories(history, request.repository);
  find_history_steps(history, request.margin);
  return history;
}

}  // namespace paceline
