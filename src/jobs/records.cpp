#include "jobs/records.hpp"

#include <algorithm>

#include "analysis/compare.hpp"
#include "formats/result_file.hpp"
#include "model/error.hpp"
#include "store/store.hpp"

namespace paceline {
namespace {

constexpr std::size_t runs_of_history = 20;

// Looking must not make a workdir.
std::optional<Store> existing_store(Context& context) {
  const fs::path file = Workdir::store_file_in(context.workdir_root());
  if (!fs::exists(file)) return std::nullopt;
  return Store(file);
}

bool is_result_file(const std::string& reference) {
  std::error_code unusable;
  return fs::exists(reference, unusable) && !fs::is_directory(reference, unusable);
}

Store store_with(const std::string& reference, Context& context) {
  if (auto store = existing_store(context)) return std::move(*store);
  throw UserError("there is no file {}, and {} holds no runs yet", reference,
                  context.workdir_root().string());
}

}  // namespace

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

Baseline load_baseline(const std::string& reference, Context& context) {
  Baseline baseline{reference, load_run(reference, context)};
  const Provenance& about = baseline.run.about;
  if (is_result_file(reference) || about.name.empty()) return baseline;
  baseline.history = store_with(reference, context).history(about.name, runs_of_history);
  // The run to be judged may have the same name, and must not widen its own interval.
  const auto own = std::ranges::find_if(baseline.history, [&](const Run& run) {
    return run.about.started == about.started && run.about.command_line == about.command_line;
  });
  baseline.history.erase(baseline.history.begin(), own);
  return baseline;
}

std::optional<Baseline> default_baseline(Context& context) {
  std::optional<Store> store = existing_store(context);
  for (int back = 0; store; ++back) {
    const std::string reference =
        back == 0 ? baseline_name : fmt::format("{}~{}", baseline_name, back);
    const std::optional<RunId> id = store->find(reference);
    if (!id) break;
    const Record record = store->load(*id);
    const Run* run = std::get_if<Run>(&record);
    if (run == nullptr || !run->about.complete) continue;
    Baseline baseline = load_baseline(std::to_string(*id), context);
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
  for (const std::string& file : files) {
    for (Record& record : read_result_file(file)) records.push_back(std::move(record));
  }
  Store store(context.workdir().store_file());
  for (Record& record : records) {
    Provenance& about = std::visit([](auto& held) -> Provenance& { return held.about; }, record);
    about.name = name;
    if (about.started.empty()) about.started = current_time_text();
    store.save(record);
  }
  return records.size();
}

}  // namespace paceline
