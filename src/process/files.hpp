// Reading and writing files, finding programs, temporary folders, and locks between processes.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "process/descriptor.hpp"

namespace paceline {

namespace fs = std::filesystem;

std::string read_file(const fs::path& file);

// Up to that many bytes, so that the file may be of any length or have no end. Throws UserError.
std::string read_start_of_file(const fs::path& file, std::size_t bytes);

// The same, but empty unless it is a plain file that can be read.
std::string start_if_readable(const fs::path& file, std::size_t bytes);

// Readers see the old content or the new, never a part.
void write_file(const fs::path& file, std::string_view text);

// A file's ctime. Unlike the time of writing, it also moves when the file is renamed or backdated.
std::chrono::nanoseconds time_of_change(const fs::path& file);

// Sorted by name. None if the folder cannot be read.
std::set<fs::path> entries_of(const fs::path& folder);

bool lies_within(const fs::path& path, const fs::path& folder);

// The environment variable, unless it is unset or empty.
std::string variable_or(const char* name, const char* otherwise);

// Where `path` leads from `folder`, which is the current one if it is empty. Links are kept.
fs::path absolute_in(const fs::path& folder, const fs::path& path);

// The absolute path that a shell in `folder` would run for `name`. Links are kept, since a program
// may act on the name that it is called by.
std::optional<fs::path> find_program(const std::string& name, const fs::path& folder = {});

// The folder of the running executable.
fs::path own_folder();

// A new private folder among the temporary files, which is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

// Held until it is destroyed or its process dies.
class FileLock {
 public:
  enum class Mode { shared, exclusive };

  // Calls `on_wait` once if it has to wait. Ctrl-C ends the wait.
  static FileLock acquire(const fs::path& file, Mode mode,
                          const std::function<void()>& on_wait = {});
  static std::optional<FileLock> try_acquire(const fs::path& file, Mode mode);

 private:
  explicit FileLock(Descriptor file) : file_(std::move(file)) {}

  Descriptor file_;
};

}  // namespace paceline
