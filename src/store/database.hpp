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

namespace paceline {

class StoreDatabase {
 public:
  explicit StoreDatabase(std::filesystem::path file);

  // `work` sees one state of the store throughout.
  void read(const std::function<void()>& work);
  // No other command writes meanwhile. If `work` throws, nothing has changed.
  void write(const std::function<void()>& work);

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
  const std::filesystem::path& file() const { return file_; }
  std::filesystem::path lock_folder() const { return file_.string() + "-locks"; }

 private:
  void explaining_errors(const std::function<void()>& work);
  std::size_t checked_version();
  void check_pages();
  void migrate_from(std::size_t version);

  std::filesystem::path file_;
  std::optional<SQLite::Database> connection_;
};

}  // namespace paceline
