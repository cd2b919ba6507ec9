// The half of Store that writes. Claims are taken and given up only inside a write transaction, so
// that no two commands race to make or delete a claim's file.
#include "store/store.hpp"

#include <nlohmann/json.hpp>

#include "formats/result_json.hpp"
#include "store/database.hpp"

namespace paceline {
namespace {

constexpr const char* insert_case_sql =
    "INSERT INTO cases (run, name, machine, status, value, unit, body) "
    "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)";
constexpr const char* update_case_sql =
    "UPDATE cases INDEXED BY case_values SET status = ?4, value = ?5, unit = ?6, body = ?7 "
    "WHERE run = ?1 AND name = ?2 AND machine = ?3";

// SQLite stores NaN as NULL.
void bind_outcome(SQLite::Statement& statement, const Result& result) {
  const Metric* main = result.main_metric();
  statement.bind(4, to_string(result.status));
  statement.bind(5, main ? main->value : no_value);
  statement.bind(6, main ? main->unit : "");
  statement.bind(7, brief_json(result));
}

void bind_outcome(SQLite::Statement& statement, const CaseVerdict& verdict) {
  statement.bind(4, to_string(verdict.verdict));
  statement.bind(5, verdict.ratio);
  statement.bind(6, "");
  statement.bind(7, dump_json(case_to_file_json(verdict)));
}

// Gives the number of rows changed.
template <typename Case>
int write_case(SQLite::Statement& statement, RunId id, const Case& item) {
  statement.reset();
  statement.bind(1, id);
  statement.bind(2, item.id.name());
  statement.bind(3, item.machine);
  bind_outcome(statement, item);
  return statement.exec();
}

void check_kind(StoreDatabase& database, RunId id, bool is_comparison) {
  database.require_run(id);
  const bool stored = database.number("SELECT is_comparison FROM runs WHERE id = ?", id) == 1;
  if (stored == is_comparison) return;
  throw UserError("run {} is {}a comparison; `paceline runs` lists the stored ones", id,
                  is_comparison ? "not " : "");
}

template <typename Case>
void replace_case(StoreDatabase& database, RunId id, const Case& item) {
  database.write_soon([&database, id, item] {
    check_kind(database, id, std::is_same_v<Case, CaseVerdict>);
    auto update = database.query(update_case_sql);
    if (write_case(update, id, item) > 0) return;
    auto insert = database.query(insert_case_sql);
    write_case(insert, id, item);
  });
}

const Provenance& checked_provenance(const Record& record) {
  const Provenance& about = provenance_of(record);
  if (!about.name.empty()) check_run_name(about.name);
  return about;
}

UserError being_written(RunId id) {
  return UserError("another paceline command is writing run {}; let it finish, or stop it", id);
}

}  // namespace

Store::Store(const std::filesystem::path& file)
    : database_(std::make_unique<StoreDatabase>(file)) {}
Store::Store(Store&& other) noexcept = default;
Store::~Store() = default;

RunId Store::begin(const Record& header, const std::string& request) {
  Json json = header_to_json(header);
  json["complete"] = false;
  RunId id = 0;
  std::optional<FileLock> lock;
  database_->write([&] {
    id = insert_run(header, dump_json(json), request);
    lock.emplace(FileLock::acquire(claim_file(id), FileLock::Mode::exclusive));
  });
  claims_.emplace(id, std::move(*lock));
  return id;
}

void Store::claim(RunId id) {
  if (claims_.contains(id)) return;
  database_->write([&] {
    database_->require_run(id);
    auto lock = try_claim(id);
    if (!lock) throw being_written(id);
    claims_.emplace(id, std::move(*lock));
  });
}

void Store::add(RunId id, const Result& result) {
  replace_case(*database_, id, result);
}

void Store::add(RunId id, const CaseVerdict& verdict) {
  replace_case(*database_, id, verdict);
}

void Store::commit_added_cases() {
  WriteQueue::drain_all();
}

void Store::update(RunId id, const Record& header) {
  const Provenance& about = checked_provenance(header);
  database_->write([&] {
    check_kind(*database_, id, std::holds_alternative<Comparison>(header));
    database_
        ->query(
            "UPDATE runs SET name = ?, day = coalesce(julianday(?), day), header = ?, "
            "finished = NULL, fingerprint = '' WHERE id = ?",
            about.name, about.started, dump_json(header_to_json(header)), id)
        .exec();
    note_finish(id, about);
  });
}

void Store::set_request(RunId id, const std::string& request) {
  database_->write(
      [&] { database_->query("UPDATE runs SET request = ? WHERE id = ?", request, id).exec(); });
}

void Store::finish(RunId id, const Record& header) {
  database_->write([&] {
    update(id, header);
    if (claims_.contains(id)) drop_claim(id);
  });
}

RunId Store::save(const Record& record) {
  RunId id = 0;
  database_->write([&] {
    id = insert_run(record, dump_json(header_to_json(record)), "");
    auto insert = database_->query(insert_case_sql);
    if (const auto* run = std::get_if<Run>(&record)) {
      for (const Result& each : run->results) write_case(insert, id, each);
    } else {
      for (const auto& each : std::get<Comparison>(record).cases) write_case(insert, id, each);
    }
    note_finish(id, checked_provenance(record));
  });
  return id;
}

void Store::rename(RunId id, const std::string& name) {
  check_run_name(name);
  database_->write([&] {
    if (is_claimed_by_another(id)) throw being_written(id);
    Record record = load(id);
    provenance_of(record).name = name;
    update(id, record);
  });
}

void Store::remove(const std::set<RunId>& ids) {
  database_->shrink([&] {
    for (const RunId id : ids) {
      database_->require_run(id);
      if (is_claimed_by_another(id)) throw being_written(id);
    }
    for (const RunId id : ids) delete_run(id);
  });
}

RunId Store::insert_run(const Record& record, const std::string& header,
                        const std::string& request) {
  const Provenance& about = checked_provenance(record);
  database_
      ->query(
          "INSERT INTO runs (name, day, is_comparison, header, request) "
          "VALUES (?, coalesce(julianday(?), julianday('now')), ?, ?, ?)",
          about.name, about.started, std::holds_alternative<Comparison>(record) ? 1 : 0, header,
          request)
      .exec();
  return database_->last_id();
}

std::filesystem::path Store::claim_file(RunId id) const {
  return database_->lock_folder() / fmt::format("run-{}", id);
}

std::optional<FileLock> Store::try_claim(RunId id) const {
  return FileLock::try_acquire(claim_file(id), FileLock::Mode::exclusive);
}

// It makes no file, for the disk may be full.
bool Store::is_claimed_by_another(RunId id) const {
  return !claims_.contains(id) && std::filesystem::exists(claim_file(id)) && !try_claim(id);
}

void Store::drop_claim(RunId id) {
  std::error_code ignored;  // a file left behind claims nothing
  std::filesystem::remove(claim_file(id), ignored);
  claims_.erase(id);
}

void Store::delete_run(RunId id) {
  database_->query("DELETE FROM runs WHERE id = ?", id).exec();
  drop_claim(id);
}

// Runs go in the order in which they finished, so one that was queued for long is not the first.
void Store::note_finish(RunId id, const Provenance& about) {
  if (!about.complete) return;
  database_
      ->query(
          "UPDATE runs SET finished = "
          "(SELECT coalesce(max(finished), 0) + 1 FROM runs WHERE name = ?) WHERE id = ?",
          about.name, id)
      .exec();
  if (!about.name.empty()) return;

  auto rows = database_->query(
      "SELECT id FROM runs WHERE name = '' AND finished NOT NULL "
      "ORDER BY finished DESC LIMIT -1 OFFSET ?",
      unnamed_runs_kept);
  std::vector<RunId> old;
  while (rows.executeStep()) old.push_back(rows.getColumn(0).getInt64());
  for (const RunId each : old) {
    if (!claims_.contains(each) && !is_claimed_by_another(each)) delete_run(each);
  }
}

}  // namespace paceline
