#include "jobs/records.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "analysis/compare.hpp"
#include "formats/result_file.hpp"
#include "formats/result_json.hpp"
#include "model/error.hpp"

namespace paceline {
namespace {

constexpr std::size_t runs_of_history = 20;

bool is_result_file(const std::string& reference) {
  std::error_code unusable;
  return fs::exists(reference, unusable) && !fs::is_directory(reference, unusable);
}

Json json_of_record(const Record& record) {
  return std::visit([](const auto& held) { return Json(held); }, record);
}

Store store_with(const std::string& reference, Context& context) {
  if (auto store = existing_store(context)) return std::move(*store);
  throw UserError("there is no file {}, and {} holds no runs yet", reference,
                  context.workdir_root().string());
}

}  // namespace

std::optional<Store> existing_store(Context& context) {
  const fs::path file = Workdir::store_file_in(context.workdir_root());
  if (!fs::exists(file)) return std::nullopt;
  return Store(file);
}

std::vector<Record> load_records(const std::string& reference, Context& context) {
  if (is_result_file(reference)) return read_result_file(reference);
  Store store = store_with(reference, context);
  const bool looks_like_file =
      !fs::path(reference).extension().empty() || reference.find('/') != std::string::npos;
  if (looks_like_file && !store.find(reference))
    throw UserError("there is no file or run {}", reference);
  return {store.load(store.resolve(reference))};
}

Run load_run(const std::string& reference, Context& context) {
  std::vector<Record> records = load_records(reference, context);
  if (records.size() != 1)
    throw UserError("{} holds {} records; compare needs one run", reference, records.size());
  if (auto* run = std::get_if<Run>(records.data())) return std::move(*run);
  throw UserError("{} is a comparison already; `paceline show` prints it", reference);
}

Baseline load_baseline(const std::string& reference, Context& context, const std::string& metric) {
  Baseline baseline{reference, load_run(reference, context)};
  const Provenance& about = baseline.run.about;
  if (is_result_file(reference) || about.name.empty()) return baseline;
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

std::vector<RunEntry> stored_runs(Context& context) {
  std::optional<Store> store = existing_store(context);
  return store ? store->entries() : std::vector<RunEntry>{};
}

std::size_t remove_runs(const Strings& references, Context& context) {
  std::optional<Store> store = existing_store(context);
  if (!store) throw UserError("{} holds no runs", context.workdir_root().string());
  std::set<RunId> ids;  // found first: each removal renumbers NAME~k
  for (const std::string& reference : references) ids.insert(store->resolve(reference));
  for (const RunId id : ids) store->claim(id);
  for (const RunId id : ids) store->remove(id);
  return ids.size();
}

std::size_t import_files(const Strings& files, const std::string& name, Context& context) {
  std::vector<Record> records;
  for (const std::string& given : files) {
    std::error_code unusable;
    const bool is_folder = fs::is_directory(given, unusable);
    const auto found = is_folder ? result_files_in(given) : std::vector<fs::path>{given};
    if (found.empty()) throw UserError("the folder {} has no .json file", given);
    for (const fs::path& file : found)
      std::ranges::move(read_dated_records(file), std::back_inserter(records));
  }
  Store store(context.workdir().store_file());
  std::multimap<std::string, RunId> by_date;
  for (const RunEntry& entry : store.entries()) {
    if (entry.about.name == name) by_date.emplace(entry.about.started, entry.id);
  }
  std::size_t known = 0;
  for (Record& record : records) {
    Provenance& about = provenance_of(record);
    about.name = name;
    const auto [first, last] = by_date.equal_range(about.started);
    const auto is_same = [&](const auto& stored) {
      return json_of_record(store.load(stored.second)) == json_of_record(record);
    };
    if (std::any_of(first, last, is_same)) {
      ++known;
      continue;
    }
    if (about.started.empty()) about.started = current_time_text();
    store.save(record);
  }
  if (known > 0) {
    context.console().note(
        fmt::format("left out {} that {} has already", counted(known, "run"), name));
  }
  return records.size() - known;
}

}  // namespace paceline
