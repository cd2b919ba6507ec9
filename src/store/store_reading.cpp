// The half of Store that finds and loads runs.
#include <nlohmann/json.hpp>

#include "formats/result_json.hpp"
#include "model/masking.hpp"
#include "model/secrets.hpp"
#include "model/text.hpp"
#include "store/database.hpp"
#include "store/store.hpp"

namespace paceline {
namespace {

template <typename Decode>
auto decode_stored(StoreDatabase& database, RunId id, const SQLite::Column& column, Decode decode) {
  try {
    // An earlier release stored secrets.
    return with_secrets_masked(decode(parse_json(column.getString(), "its text")));
  } catch (const UserError& error) {
    throw database.damaged(fmt::format("run {}: {}", id, error.what()));
  }
}

template <typename Case>
std::vector<Case> load_cases(StoreDatabase& database, RunId id) {
  std::vector<Case> cases;
  auto rows = database.query("SELECT body FROM cases WHERE run = ? ORDER BY id", id);
  while (rows.executeStep()) {
    cases.push_back(decode_stored(database, id, rows.getColumn(0),
                                  [](const Json& json) { return json.get<Case>(); }));
  }
  return cases;
}

Record load_record(StoreDatabase& database, RunId id) {
  database.require_run(id);
  auto row = database.query("SELECT header FROM runs WHERE id = ?", id);
  row.executeStep();
  Record record = decode_stored(database, id, row.getColumn(0), record_from_json);
  if (auto* run = std::get_if<Run>(&record)) {
    run->results = load_cases<Result>(database, id);
  } else {
    std::get<Comparison>(record).cases = load_cases<CaseVerdict>(database, id);
  }
  return record;
}

std::optional<RunId> find_run(StoreDatabase& database, const std::string& text) {
  if (const auto id = run_number(text)) {
    return database.number("SELECT id FROM runs WHERE id = ?", *id);
  }
  const auto reference = RunReference::parse(text);
  if (!reference || reference->name.empty()) return std::nullopt;
  if (reference->name == last_run) {
    return database.number("SELECT id FROM runs ORDER BY id DESC LIMIT 1 OFFSET ?",
                           reference->back);
  }
  return database.number(
      "SELECT id FROM runs WHERE name = ? ORDER BY day DESC, id DESC LIMIT 1 OFFSET ?",
      reference->name, reference->back);
}

std::string why_not_found(StoreDatabase& database, const std::string& text) {
  const auto reference = RunReference::parse(text);
  if (!reference) return "a number must follow ~, as in baseline~2";

  std::map<std::string, std::int64_t> counts;
  auto rows = database.query("SELECT name, count(*) FROM runs GROUP BY name");
  while (rows.executeStep()) {
    const std::int64_t count = rows.getColumn(1).getInt64();
    counts[rows.getColumn(0).getString()] = count;
    counts[last_run] += count;
  }
  counts.erase("");
  if (counts.empty()) return "none is stored yet; `paceline run --save NAME` makes one";
  if (run_number(text)) return "`paceline runs` lists the stored ones with their numbers";

  if (const auto found = counts.find(reference->name); found != counts.end()) {
    return fmt::format("that history has {}, and the oldest is {}", counted(found->second, "run"),
                       RunReference{reference->name, found->second - 1}.text());
  }
  Strings names;
  for (const auto& [name, count] : counts) names.push_back(name);
  return "the nearest names are " + join(nearest_names(reference->name, names));
}

}  // namespace

Record Store::load(RunId id) {
  Record record;
  database_->read([&] { record = load_record(*database_, id); });
  return record;
}

std::string Store::request(RunId id) {
  std::string text;
  database_->read([&] {
    database_->require_run(id);
    auto row = database_->query("SELECT request FROM runs WHERE id = ?", id);
    row.executeStep();
    text = row.getColumn(0).getString();
  });
  return text;
}

std::optional<RunId> Store::find(const std::string& reference) {
  std::optional<RunId> id;
  database_->read_unchecked([&] { id = find_run(*database_, reference); });
  return id;
}

RunId Store::resolve(const std::string& reference) {
  std::optional<RunId> id;
  database_->read([&] {
    id = find_run(*database_, reference);
    if (id) return;
    throw UserError("there is no run \"{}\": {}", reference, why_not_found(*database_, reference));
  });
  return id.value();
}

std::vector<RunEntry> Store::entries() {
  std::vector<RunEntry> found;
  database_->read([&] {
    auto rows = database_->query(R"sql(
      SELECT id, name, is_comparison, header,
        row_number() OVER (PARTITION BY name ORDER BY day DESC, id DESC) - 1,
        (SELECT count(*) FROM cases WHERE run = runs.id),
        (SELECT count(*) FROM cases INDEXED BY case_values
         WHERE run = runs.id AND status IN ('wrong', 'failed', 'timeout'))
      FROM runs ORDER BY id DESC)sql");
    while (rows.executeStep()) {
      RunEntry entry;
      entry.id = rows.getColumn(0).getInt64();
      RunReference reference{rows.getColumn(1).getString(), rows.getColumn(4).getInt64()};
      if (reference.name.empty()) reference = {last_run, std::ssize(found)};
      entry.reference = reference.text();
      entry.is_comparison = rows.getColumn(2).getInt() != 0;
      const Record header =
          decode_stored(*database_, entry.id, rows.getColumn(3), record_from_json);
      entry.about = provenance_of(header);
      entry.cases = rows.getColumn(5).getInt64();
      entry.failures = rows.getColumn(6).getInt64();
      found.push_back(std::move(entry));
    }
  });
  return found;
}

void Store::scan_values(RunId id, const std::function<void(const StoredValue&)>& visit) {
  database_->read([&] {
    auto rows = database_->query(
        "SELECT id, name, machine, value, unit FROM cases INDEXED BY case_values "
        "WHERE run = ? AND status = 'ok' AND value IS NOT NULL",
        id);
    StoredValue stored;
    stored.load = [&] {
      auto row =
          database_->query("SELECT body FROM cases WHERE id = ?", rows.getColumn(0).getInt64());
      row.executeStep();
      return decode_stored(*database_, id, row.getColumn(0),
                           [](const Json& json) { return json.get<Result>(); });
    };
    while (rows.executeStep()) {
      stored.name = rows.getColumn(1).getString();
      if (masked_name(stored.name) != stored.name) stored.name = stored.load().id.name();
      stored.machine = rows.getColumn(2).getString();
      stored.value = rows.getColumn(3).getDouble();
      stored.unit = rows.getColumn(4).getString();
      visit(stored);
    }
  });
}

std::vector<Run> Store::history_of_values(RunId base, const Run& loaded, std::size_t newest) {
  std::map<std::pair<std::string, std::string>, const Result*> cases;
  for (const Result& result : loaded.results) {
    if (!result.metrics.empty()) cases[{result.id.name(), result.machine}] = &result;
  }
  std::vector<RunId> ids;
  database_->read([&] {
    auto rows = database_->query(
        "SELECT runs.id FROM runs, runs AS base WHERE base.id = ? AND runs.name = base.name AND "
        "NOT runs.is_comparison "
        "AND (runs.day, runs.id) <= (base.day, base.id) ORDER BY runs.day DESC, runs.id DESC LIMIT "
        "?",
        base, static_cast<std::int64_t>(newest));
    while (rows.executeStep()) ids.push_back(rows.getColumn(0).getInt64());
  });
  std::vector<Run> runs;
  for (const RunId id : ids) {
    std::vector<Result>& results = runs.emplace_back().results;
    scan_values(id, [&](const StoredValue& stored) {
      const auto known = cases.find({stored.name, stored.machine});
      if (known == cases.end()) return;
      const Metric& main = known->second->metrics.front();
      results.push_back({.id = known->second->id,
                         .machine = stored.machine,
                         .metrics = {{main.name, stored.unit, main.better, stored.value}}});
    });
  }
  return runs;
}

std::vector<Run> Store::history(const std::string& name, std::size_t newest) {
  std::vector<Run> runs;
  if (name.empty()) return runs;
  database_->read([&] {
    auto rows = database_->query(
        "SELECT id FROM runs WHERE name = ? AND NOT is_comparison ORDER BY day DESC, id DESC",
        name);
    while (runs.size() < newest && rows.executeStep()) {
      runs.push_back(std::get<Run>(load_record(*database_, rows.getColumn(0).getInt64())));
    }
  });
  return runs;
}

}  // namespace paceline
