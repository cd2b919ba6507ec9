#include "store/database.hpp"

#include <sqlite3.h>

#include <array>

#include "model/text.hpp"
#include "process/files.hpp"

namespace paceline {
namespace {

constexpr int store_application_id = 0x70616365;  // "pace"
constexpr int busy_timeout_ms = 120'000;

// Entry i takes the schema from version i to i + 1. Add entries; never edit one.
constexpr std::array migrations{
    R"sql(
      CREATE TABLE runs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        day REAL NOT NULL,  -- Julian day on which it started
        is_comparison INTEGER NOT NULL,
        header TEXT NOT NULL,  -- JSON, with an empty list of cases
        request TEXT NOT NULL);
      CREATE INDEX runs_by_name ON runs (name, day);

      CREATE TABLE cases (
        id INTEGER PRIMARY KEY,
        run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
        name TEXT NOT NULL,
        machine TEXT NOT NULL,
        status TEXT NOT NULL,  -- or the verdict
        value REAL,  -- of the main metric, or the ratio
        unit TEXT NOT NULL,
        body TEXT NOT NULL);  -- JSON
      CREATE INDEX cases_in_order ON cases (run);
      -- Covers a scan of values, which then never reads the bodies.
      CREATE INDEX case_values ON cases (run, name, machine, status, value, unit);
    )sql",
};

}  // namespace

StoreDatabase::StoreDatabase(std::filesystem::path file) : file_(std::move(file)) {
  std::error_code error;
  std::filesystem::create_directories(lock_folder(), error);
  if (error) {
    throw UserError("{}: cannot write the store: {}; choose another --workdir", file_.string(),
                    error.message());
  }
  // SQLite does not wait for a busy file while it switches to a write-ahead log.
  const auto opening = FileLock::acquire(lock_folder() / "open", FileLock::Mode::exclusive);
  explaining_errors([&] {
    connection_.emplace(file_.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE,
                        busy_timeout_ms);
    const std::size_t version = checked_version();
    check_pages();
    // Larger pages and a cache of 32 MiB spare a large import most of its system calls.
    connection_->exec("PRAGMA page_size = 16384; PRAGMA cache_size = -32768");
    connection_->exec(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON");
    if (version < migrations.size()) write([&] { migrate_from(version); });
  });
}

void StoreDatabase::read(const std::function<void()>& work) {
  explaining_errors([&] {
    SQLite::Transaction transaction(*connection_, SQLite::TransactionBehavior::DEFERRED);
    work();
    transaction.commit();
  });
}

void StoreDatabase::write(const std::function<void()>& work) {
  explaining_errors([&] {
    SQLite::Transaction transaction(*connection_, SQLite::TransactionBehavior::IMMEDIATE);
    work();
    transaction.commit();
  });
}

void StoreDatabase::require_run(RunId id) {
  if (number("SELECT id FROM runs WHERE id = ?", id)) return;
  throw UserError("there is no run {}; `paceline runs` lists the stored ones", id);
}

UserError StoreDatabase::damaged(const std::string& cause) const {
  return UserError("{}: the store is damaged ({}); move it aside, and a new one will be started",
                   file_.string(), cause);
}

void StoreDatabase::explaining_errors(const std::function<void()>& work) {
  try {
    work();
  } catch (const SQLite::Exception& error) {
    switch (error.getErrorCode()) {
      case SQLITE_CORRUPT:
      case SQLITE_NOTADB:
        throw damaged(error.what());
      case SQLITE_BUSY:
        throw UserError("{}: another command has kept the store busy for {} s; let it finish",
                        file_.string(), busy_timeout_ms / 1000);
      default:
        throw UserError(
            "{}: cannot use the store: {}; check the disk's space and permissions, or choose "
            "another --workdir",
            file_.string(), error.what());
    }
  }
}

std::size_t StoreDatabase::checked_version() {
  const auto version = static_cast<std::size_t>(number("PRAGMA user_version").value());
  const bool is_blank = version == 0 && number("SELECT count(*) FROM sqlite_master") == 0;
  if (!is_blank && number("PRAGMA application_id") != store_application_id) {
    throw UserError(
        "{}: this database is not a paceline store; move it or choose another --workdir",
        file_.string());
  }
  if (version > migrations.size()) {
    throw UserError(
        "{}: a newer paceline wrote this store (version {}, and this one reads up to {}); upgrade "
        "paceline or choose another --workdir",
        file_.string(), version, migrations.size());
  }
  return version;
}

// A large store would take seconds. Its damage is found where it is read.
void StoreDatabase::check_pages() {
  constexpr std::uintmax_t most_checked_bytes = std::uintmax_t{16} << 20;
  if (std::filesystem::file_size(file_) > most_checked_bytes) return;
  const std::string finding = connection_->execAndGet("PRAGMA quick_check(1)").getString();
  if (finding != "ok") throw damaged(split(finding, '\n').back());
}

void StoreDatabase::migrate_from(std::size_t version) {
  for (; version < migrations.size(); ++version) connection_->exec(migrations.at(version));
  connection_->exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                store_application_id, version));
}

}  // namespace paceline
