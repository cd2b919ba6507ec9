#include "process/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <random>
#include <sstream>

#include "model/error.hpp"
#include "model/text.hpp"
#include "process/interrupt.hpp"

namespace paceline {
namespace {

bool write_in_place(const fs::path& file, std::string_view text) {
  std::ofstream stream(file, std::ios::binary);
  stream << text;
  stream.close();
  return stream.good();
}

// A thread's id alone may also be in use on another node that shares the folder.
fs::path draft_name_for(const fs::path& file) {
  static const unsigned this_process = std::random_device()();
  return fmt::format("{}.{}-{:x}.part", file.string(), gettid(), this_process);
}

bool is_runnable(const fs::path& file) {
  std::error_code error;
  return fs::is_regular_file(file, error) && access(file.c_str(), X_OK) == 0;
}

}  // namespace

std::string read_file(const fs::path& file) {
  const std::ifstream stream(file, std::ios::binary);
  if (!stream) throw UserError("cannot read {}: {}", file.string(), std::strerror(errno));
  if (fs::is_directory(file)) throw UserError("cannot read {}: it is a folder", file.string());
  std::ostringstream text;
  text << stream.rdbuf();
  return std::move(text).str();
}

std::string read_start_of_file(const fs::path& file, std::size_t bytes) {
  if (fs::is_directory(file)) throw UserError("cannot read {}: it is a folder", file.string());
  std::string text(bytes, '\0');
  std::ifstream stream(file, std::ios::binary);
  text.resize(stream.read(text.data(), std::ssize(text)).gcount());
  if (stream.is_open() && !stream.bad()) return text;
  throw UserError("cannot read {}: {}", file.string(), std::strerror(errno));
}

std::string start_if_readable(const fs::path& file, std::size_t bytes) {
  std::error_code unusable;
  const bool is_readable = fs::is_regular_file(file, unusable) && access(file.c_str(), R_OK) == 0;
  return is_readable ? read_start_of_file(file, bytes) : "";
}

void write_file(const fs::path& file, std::string_view text) {
  std::error_code error;
  const fs::file_status status = fs::symlink_status(file, error);
  // Renaming would replace a link, a pipe or /dev/stdout instead of writing through it.
  const bool replaceable = !fs::exists(status) || fs::is_regular_file(status);
  const fs::path draft = replaceable ? draft_name_for(file) : file;
  if (write_in_place(draft, text)) {
    if (fs::is_regular_file(status)) fs::permissions(draft, status.permissions(), error);
    if (!replaceable || rename(draft.c_str(), file.c_str()) == 0) return;
  }
  const std::string cause = std::strerror(errno);
  if (replaceable) fs::remove(draft, error);
  throw UserError("cannot write {}: {}", file.string(), cause);
}

std::chrono::nanoseconds time_of_change(const fs::path& file) {
  struct stat status{};
  stat(file.c_str(), &status);
  return std::chrono::seconds(status.st_ctim.tv_sec) +
         std::chrono::nanoseconds(status.st_ctim.tv_nsec);
}

std::set<fs::path> entries_of(const fs::path& folder) {
  std::error_code unreadable;
  return {fs::directory_iterator(folder, unreadable), fs::directory_iterator()};
}

bool lies_within(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

std::string variable_or(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != 0 ? value : otherwise;
}

fs::path absolute_in(const fs::path& folder, const fs::path& path) {
  return fs::absolute(folder / path).lexically_normal();
}

std::optional<fs::path> find_program(const std::string& name, const fs::path& folder) {
  Strings search_path{""};
  if (name.find('/') == std::string::npos) {
    const char* path = std::getenv("PATH");
    search_path = split(path ? path : "/usr/bin:/bin", ':');
  }
  for (const std::string& entry : search_path) {
    if (is_runnable(folder / entry / name)) return absolute_in(folder / entry, name);
  }
  return std::nullopt;
}

fs::path own_folder() {
  return fs::read_symlink("/proc/self/exe").parent_path();
}

ScratchFolder::ScratchFolder() {
  std::string name = fs::absolute(fs::temp_directory_path() / "paceline-XXXXXX").lexically_normal();
  if (mkdtemp(name.data()) == nullptr)
    throw UserError("cannot make {}: {}; set TMPDIR", name, std::strerror(errno));
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

// A cluster's file system passes fcntl's locks between nodes, where flock's may stay on one. These
// belong to the open file and not to the process, so they keep threads apart too.
std::optional<FileLock> FileLock::try_acquire(const fs::path& file, Mode mode) {
  Descriptor opened(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!opened.is_open())
    throw UserError("cannot write {}: {}", file.string(), std::strerror(errno));
  struct flock whole_file{};
  whole_file.l_type = mode == Mode::shared ? F_RDLCK : F_WRLCK;
  if (fcntl(opened.get(), F_OFD_SETLK, &whole_file) == 0) return FileLock(std::move(opened));
  if (errno == EAGAIN || errno == EACCES) return std::nullopt;
  throw UserError("cannot lock {}: {}; choose a --workdir on a file system that has locks",
                  file.string(), std::strerror(errno));
}

FileLock FileLock::acquire(const fs::path& file, Mode mode, const std::function<void()>& on_wait) {
  std::optional<FileLock> lock = try_acquire(file, mode);
  if (!lock && on_wait) on_wait();
  while (!lock) {
    sleep_unless_interrupted(0.02);
    lock = try_acquire(file, mode);
  }
  return std::move(*lock);
}

}  // namespace paceline
