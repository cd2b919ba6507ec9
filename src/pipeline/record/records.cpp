#include "pipeline/record/records.hpp"

#include <algorithm>

#include "import/result_file.hpp"
#include "model/error.hpp"
#include "model/masking.hpp"
#include "pipeline/execute/array_job.hpp"

namespace paceline {
namespace {

bool looks_like_file(const std::string& reference) {
  return !fs::path(reference).extension().empty() || reference.find('/') != std::string::npos;
}

Store store_to_change(Context& context) {
  if (auto store = existing_store(context)) return std::move(*store);
  throw UserError("{} holds no runs", context.workdir_root().string());
}

}  // namespace

bool is_result_file(const std::string& reference, Context& context) {
  std::error_code unusable;
  if (!fs::exists(reference, unusable) || fs::is_directory(reference, unusable)) return false;
  if (reference.starts_with("./") || reference.starts_with('/')) return true;
  try {
    std::optional<Store> store = existing_store(context);
    return !store || !store->find(reference);
  } catch (const UserError&) {
    if (!looks_like_file(reference)) throw;
    return true;  // a damaged store must not keep files from being read
  }
}

Store store_with(const std::string& reference, Context& context) {
  if (auto store = existing_store(context)) return std::move(*store);
  throw UserError("there is no file {}, and {} holds no runs yet", reference,
                  context.workdir_root().string());
}

std::optional<Store> existing_store(Context& context) {
  const fs::path file = Workdir::store_file_in(context.workdir_root());
  if (!fs::exists(file)) return std::nullopt;
  return Store(file);
}

std::vector<Record> load_records(const std::string& reference, Context& context) {
  if (is_result_file(reference, context)) return read_result_file(reference);
  Store store = store_with(reference, context);
  if (looks_like_file(reference) && !store.find(reference))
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

std::vector<RunEntry> stored_runs(Context& context) {
  std::optional<Store> store = existing_store(context);
  return store ? store->entries() : std::vector<RunEntry>{};
}

std::size_t remove_runs(const Strings& references, Context& context) {
  Store store = store_to_change(context);
  std::set<RunId> ids;  // found first: each removal renumbers NAME~k
  for (const std::string& reference : references) ids.insert(store.resolve(reference));
  Strings requests;
  for (const RunId id : ids) requests.push_back(store.request(id));
  store.remove(ids);
  for (const std::string& request : requests) abandon_arrays(request, context);
  return ids.size();
}

RunId rename_run(const std::string& reference, const std::string& name, Context& context) {
  Store store = store_to_change(context);
  const RunId id = store.resolve(reference);
  store.rename(id, name);
  return id;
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
  for (Record& record : records) {
    record = with_secrets_masked(std::move(record));
    provenance_of(record).name = name;
  }
  const std::size_t given = records.size();
  Store store(context.workdir().store_file());
  const std::size_t known =
      given - store.save_unless_known(std::move(records), current_time_text());
  if (known > 0) {
    context.console().note(
        fmt::format("left out {} that {} has already", counted(known, "run"), name));
  }
  return given - known;
}

}  // namespace paceline
