// Stores that paceline 0.1 left with a write-ahead log. SQLite keeps that log's index in shared
// memory, which two nodes do not share, and in a file, which a read-only or full disk refuses.
#pragma once

#include <SQLiteCpp/Database.h>

#include <filesystem>

namespace paceline {

// By the file's header, without touching the log.
bool uses_write_ahead_log(SQLite::Database& connection);

// Call it before anything else is done with a connection. The index then stays in its memory.
void keep_log_index_private(SQLite::Database& connection);

// Moves the log's content into the file. Close the connection afterwards.
void give_up_write_ahead_log(SQLite::Database& connection);

// A connection that sees the log's content, and neither writes nor locks any file.
SQLite::Database view_with_log(const std::filesystem::path& file);

}  // namespace paceline
