// Reads and converts a store that has a write-ahead log.
#include <sqlite3.h>

#include "model/text.hpp"
#include "store/database.hpp"

namespace paceline {
namespace {

std::string sqlite_uri(const std::filesystem::path& file) {
  const std::string path = replace_all(std::filesystem::absolute(file).string(), "%", "%25");
  return "file://" + replace_all(replace_all(path, "?", "%3f"), "#", "%23");
}

}  // namespace

// It is read through SQLite's descriptor, since closing another would drop the process's locks.
bool uses_write_ahead_log(SQLite::Database& connection) {
  constexpr int read_version_offset = 19;
  sqlite3_file* file = nullptr;
  sqlite3_file_control(connection.getHandle(), "main", SQLITE_FCNTL_FILE_POINTER,
                       static_cast<void*>(&file));
  char read_version = 0;
  file->pMethods->xRead(file, &read_version, 1, read_version_offset);
  return read_version == 2;
}

void keep_log_index_private(SQLite::Database& connection) {
  connection.exec("PRAGMA locking_mode = EXCLUSIVE");
}

// The change itself is a few bytes of the header, so it needs no journal and no free space.
void give_up_write_ahead_log(SQLite::Database& connection) {
  connection.exec("PRAGMA journal_mode = MEMORY");
}

SQLite::Database view_with_log(const std::filesystem::path& file) {
  // An immutable file's log is ignored. Otherwise SQLite would make one if there is none.
  const bool has_log = std::filesystem::exists(std::filesystem::canonical(file).string() + "-wal");
  SQLite::Database view(sqlite_uri(file) + (has_log ? "?vfs=unix-none" : "?immutable=1"),
                        SQLite::OPEN_READONLY | SQLite::OPEN_URI);
  sqlite3_db_config(view.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  keep_log_index_private(view);
  return view;
}

}  // namespace paceline
