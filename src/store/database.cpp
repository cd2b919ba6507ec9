#include "store/database.hpp"

#include <sqlite3.h>

#include <array>

#include "model/text.hpp"
#include "process/files.hpp"
#include "process/interrupt.hpp"

namespace paceline {
namespace {

constexpr int store_application_id = 0x70616365;  // "pace"
constexpr int busy_timeout_ms = 120'000;

// Entry i takes the schema from version i to i + 1. Add entries; never edit one. A store on a
// read-only or full disk stays as it is, so reading and removing may rely only on the first.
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
    R"sql(
      -- Counts up within a name as runs finish. NULL while a run is unfinished.
      ALTER TABLE runs ADD COLUMN finished INTEGER;
      UPDATE runs SET finished = id
        WHERE CASE WHEN json_valid(header) THEN json_extract(header, '$.complete') END;
      CREATE INDEX runs_by_finish ON runs (name, finished);

      -- A digest of the figures. Empty until an import needs it.
      ALTER TABLE runs ADD COLUMN fingerprint TEXT NOT NULL DEFAULT '';
      CREATE INDEX runs_by_fingerprint ON runs (name, fingerprint, day);
    )sql",
};

// An exhausted quota is an I/O error, and without a free inode the journal cannot be opened.
bool may_lack_space(const SQLite::Exception& error) {
  return error.getErrorCode() == SQLITE_FULL || error.getErrorCode() == SQLITE_CANTOPEN ||
         error.getExtendedErrorCode() == SQLITE_IOERR_WRITE ||
         error.getExtendedErrorCode() == SQLITE_IOERR_FSYNC;
}

}  // namespace

StoreDatabase::StoreDatabase(std::filesystem::path file) : file_(std::move(file)) {
  std::error_code error;
  std::filesystem::create_directories(lock_folder(), error);
  if (error && !std::filesystem::exists(file_)) {
    throw UserError("{}: cannot write the store: {}; choose another --workdir", file_.string(),
                    error.message());
  }
  explaining_errors([&] {
    connect();
    if (uses_write_ahead_log(*connection_)) {
      try {
        convert_from_log(0);
      } catch (const std::runtime_error&) {
        // The first write tries again, and gives the cause.
        connection_.emplace(view_with_log(file_));
        is_view_ = true;
      }
    }
  });
  std::size_t version = 0;
  read_unchecked([&] { version = checked_version(); });
  if (version > 0) return;
  // Larger pages spare a large import most of its system calls. Removing a run shrinks the file.
  explaining_errors(
      [&] { connection_->exec("PRAGMA page_size = 16384; PRAGMA auto_vacuum = FULL"); });
  write([] {});
}

void StoreDatabase::read(const std::function<void()>& work) {
  read_unchecked([&] {
    check_pages();
    work();
  });
}

void StoreDatabase::read_unchecked(const std::function<void()>& work) {
  const auto turn = queue_.drain();
  if (is_in_transaction()) {
    work();
    return;
  }
  explaining_errors([&] {
    SQLite::Transaction transaction(*connection_, SQLite::TransactionBehavior::DEFERRED);
    work();
    transaction.commit();
  });
}

void StoreDatabase::write(const std::function<void()>& work) {
  const auto turn = queue_.drain();
  if (is_in_transaction()) {
    work();
    return;
  }
  explaining_errors([&] {
    prepare_to_write();
    transact([&] {
      migrate();
      work();
    });
  });
}

void StoreDatabase::shrink(const std::function<void()>& work) {
  const auto turn = queue_.drain();
  explaining_errors([&] {
    prepare_to_write();
    try {
      transact(work);
      return;
    } catch (const SQLite::Exception& error) {
      if (!may_lack_space(error)) throw;
    }
    // Only now, since a journal in memory cannot undo a commit that a power cut has torn.
    connection_->exec("PRAGMA journal_mode = MEMORY; PRAGMA cache_spill = OFF");
    transact(work);
    connect();
  });
}

bool StoreDatabase::is_in_transaction() const {
  return sqlite3_get_autocommit(connection_->getHandle()) == 0;
}

// A file that may not be written is opened for reading.
void StoreDatabase::connect() {
  connection_.emplace(SQLite::Database(file_.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE,
                                       busy_timeout_ms));
}

void StoreDatabase::convert_from_log(int timeout_ms) {
  // Two that convert at once would each wait for the other's lock on the file.
  const auto converting = FileLock::acquire(lock_folder() / "open", FileLock::Mode::exclusive);
  connect();
  if (uses_write_ahead_log(*connection_)) {
    connection_->setBusyTimeout(timeout_ms);
    keep_log_index_private(*connection_);
    checked_version();
    check_pages();
    give_up_write_ahead_log(*connection_);
    connect();
    std::error_code ignored;  // a command that was killed has left the log's index
    std::filesystem::remove(file_.string() + "-shm", ignored);
  }
  is_view_ = false;
}

// The rollback journal, which is SQLite's default, needs only fcntl's locks and so suits a network
// file system.
void StoreDatabase::prepare_to_write() {
  if (is_view_) convert_from_log(busy_timeout_ms);
  check_pages();
  connection_->exec(
      "PRAGMA cache_size = -32768; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON");
}

void StoreDatabase::transact(const std::function<void()>& work) {
  SQLite::Transaction transaction(*connection_, SQLite::TransactionBehavior::IMMEDIATE);
  work();
  const ExitDelay slow_disk;
  transaction.commit();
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
  if (is_checked_ || std::filesystem::file_size(file_) > most_checked_bytes) return;
  const std::string finding = connection_->execAndGet("PRAGMA quick_check(1)").getString();
  if (finding != "ok") throw damaged(split(finding, '\n').back());
  is_checked_ = true;
}

void StoreDatabase::migrate() {
  std::size_t version = checked_version();
  if (version == migrations.size()) return;
  for (; version < migrations.size(); ++version) connection_->exec(migrations.at(version));
  connection_->exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                store_application_id, version));
}

}  // namespace paceline
