// The store's SQLite file: opening it, its schema, transactions, and its errors in a user's terms.
#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <SQLiteCpp/Transaction.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "model/error.hpp"
#include "model/run_entry.hpp"
#include "store/write_queue.hpp"

namespace paceline {

class StoreDatabase {
 public:
  explicit StoreDatabase(std::filesystem::path file);

  // `work` sees one state of the store throughout. It needs no room or right to write, so the
  // schema may be of any version.
  void read(const std::function<void()>& work);
  // The same without the check of the whole file, for looking up one name.
  void read_unchecked(const std::function<void()>& work);
  // No other command writes meanwhile. If `work` throws, nothing has changed. The schema is the
  // newest. A `read` or `write` inside it is part of it.
  void write(const std::function<void()>& work);
  // As `write`, but perhaps a moment later, and before any other use of this object.
  void write_soon(std::function<void()> work) { queue_.push(std::move(work)); }
  // As `write`, for work that only deletes. It works on a full disk too, with the schema as it is.
  void shrink(const std::function<void()>& work);

  // These are for use inside `read` and `write`.
  template <typename... Values>
  SQLite::Statement query(const char* sql, const Values&... values) {
    SQLite::Statement statement(*connection_, sql);
    [[maybe_unused]] int index = 0;
    (statement.bind(++index, values), ...);
    return statement;
  }
  // The first column of the first row.
  template <typename... Values>
  std::optional<std::int64_t> number(const char* sql, const Values&... values) {
    auto statement = query(sql, values...);
    if (!statement.executeStep()) return std::nullopt;
    return statement.getColumn(0).getInt64();
  }
  RunId last_id() const { return connection_->getLastInsertRowid(); }
  // Throws if there is no such run.
  void require_run(RunId id);

  UserError damaged(const std::string& cause) const;
  std::filesystem::path lock_folder() const { return file_.string() + "-locks"; }

 private:
  bool is_in_transaction() const;
  void connect();
  void convert_from_log(int timeout_ms);
  void transact(const std::function<void()>& work);
  void explaining_errors(const std::function<void()>& work);
  std::size_t checked_version();
  void check_pages();
  void prepare_to_write();
  void migrate();

  std::filesystem::path file_;
  std::optional<SQLite::Database> connection_;
  bool is_view_ = false;  // of a store whose write-ahead log could not be given up
  bool is_checked_ = false;
  WriteQueue queue_{[this](const WriteQueue::Work& work) { write(work); }};
};

// The rest is for stores that paceline 0.1 left with a write-ahead log. SQLite keeps that log's
// index in shared memory, which two nodes do not share, and in a file, which a read-only or full
// disk refuses.

// By the file's header, without touching the log.
bool uses_write_ahead_log(SQLite::Database& connection);

// Call it before anything else is done with a connection. The index then stays in its memory.
void keep_log_index_private(SQLite::Database& connection);

// Moves the log's content into the file. Close the connection afterwards.
void give_up_write_ahead_log(SQLite::Database& connection);

// A connection that sees the log's content, and neither writes nor locks any file.
SQLite::Database view_with_log(const std::filesystem::path& file);

}  // namespace paceline
