#include "process/code_files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "process/file_start.hpp"
#include "process/program_files.hpp"
#include "process/shell_calls.hpp"

namespace paceline {
namespace {

constexpr std::size_t most_listed_entries = 50'000;
constexpr std::size_t most_files_of_a_kind = 2'000;
constexpr std::size_t largest_read_makefile = 1 << 20;
constexpr std::uintmax_t largest_identified_by_content = std::uintmax_t{256} << 20;

bool has_name_of_code(const fs::path& file) {
  static const std::set<fs::path> endings{
      ".so", ".sh",  ".py",  ".pl",    ".pm",   ".awk", ".rb", ".js",  ".mjs",   ".lua", ".jl",
      ".R",  ".php", ".jar", ".class", ".wasm", ".mk",  ".cl", ".ptx", ".cubin", ".spv"};
  const std::string name = lower_case(file.filename().string());
  return endings.contains(file.extension()) || name.find(".so.") != std::string::npos ||
         name.ends_with("makefile");
}

bool may_be_code(const fs::directory_entry& entry) {
  std::error_code unusable;
  return entry.is_regular_file(unusable) &&
         (has_name_of_code(entry) || access(entry.path().c_str(), X_OK) == 0);
}

bool is_bookkeeping(const fs::path& folder) {
  return folder.filename() == ".git" || folder.filename() == ".paceline";
}

bool is_system_folder(const fs::path& folder) {
  return is_system_file(folder / "") ||
         std::set<fs::path>{"/dev", "/proc", "/sys"}.contains(folder);
}

// What lies outside the makefile's folder, as in `../build/bench` or `BUILD = /opt/build`.
Strings outside_paths(const fs::path& makefile) {
  std::string text = start_if_readable(makefile, largest_read_makefile);
  const auto is_divider = [](char letter) {
    return std::string_view("\t\r\n\"'=:;@").find(letter) != std::string_view::npos;
  };
  std::ranges::replace_if(text, is_divider, ' ');
  Strings paths = split(text, ' ');
  std::erase_if(paths, [](const std::string& word) {
    const bool is_users_own =
        word.starts_with('/') && word.rfind('/') > 0 && !word.starts_with("/usr/");
    return !word.starts_with("../") && !is_users_own;
  });
  return paths;
}

}  // namespace

std::string state_of_file(const fs::path& file) {
  struct stat status{};
  stat(file.c_str(), &status);
  return fmt::format("{} {} {} {}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec);
}

std::chrono::nanoseconds time_of_change(const fs::path& file) {
  struct stat status{};
  stat(file.c_str(), &status);
  return std::chrono::seconds(status.st_ctim.tv_sec) +
         std::chrono::nanoseconds(status.st_ctim.tv_nsec);
}

std::string content_identity(const fs::path& file) {
  std::error_code missing;
  const std::uintmax_t size = fs::file_size(file, missing);
  if (missing || access(file.c_str(), R_OK) != 0) return "none";
  if (size <= largest_identified_by_content && !is_system_file(file))
    return digest(read_file(file));
  return fmt::format("{} {}", size, fs::last_write_time(file).time_since_epoch().count());
}

bool is_code_file(const fs::path& file) {
  return has_name_of_code(file) || is_elf_file(file) || start_if_readable(file, 2) == "#!";
}

std::vector<fs::path> CodeTree::find_new_files() {
  std::deque<fs::path> changed;
  for (const auto& [folder, state] : folders_) {
    if (state_of_file(folder) != state) changed.push_back(folder);
  }
  return list(std::move(changed));
}

// Scripts come by the thousand, and must not crowd out a program that lies deeper.
bool CodeTree::take(const fs::directory_entry& entry) {
  const fs::path& path = entry.path();
  const bool is_script = has_name_of_code(path) && !has_text(path.filename().string(), ".so");
  std::size_t& count = is_script ? scripts_ : programs_;
  if (count == most_files_of_a_kind || !may_be_code(entry) || !files_.insert(path).second)
    return false;
  ++count;
  return true;
}

std::vector<fs::path> CodeTree::list(std::deque<fs::path> folders) {
  std::vector<fs::path> added;
  std::size_t entries = 0;
  const auto has_room = [&] { return entries < most_listed_entries; };
  std::error_code unusable;
  for (std::deque<fs::path> hidden; has_room() && !(folders.empty() && hidden.empty());) {
    if (folders.empty()) folders.swap(hidden);
    const fs::path folder = std::move(folders.front());
    folders.pop_front();
    const std::string state = state_of_file(folder);
    if (is_system_folder(folder) || std::exchange(folders_[folder], state) == state) continue;
    for (fs::directory_iterator entry(folder, unusable), end; entry != end && has_room();
         entry.increment(unusable), ++entries) {
      const fs::path& path = entry->path();
      if (take(*entry)) added.push_back(path);
      if (!entry->is_directory(unusable) || is_bookkeeping(path)) continue;
      std::deque<fs::path>& queue = path.filename().string().starts_with('.') ? hidden : folders;
      queue.push_back(entry->is_symlink(unusable) ? fs::canonical(path, unusable) : path);
    }
  }
  return added;
}

std::vector<fs::path> code_folders_of(const Command& command) {
  std::set<fs::path> folders;
  const auto add = [&](const fs::path& named) {
    std::error_code missing;
    const fs::path path = fs::canonical(fs::current_path() / named, missing);
    const fs::path folder = fs::is_directory(path, missing) ? path : path.parent_path();
    if (!folder.empty() && !is_system_folder(folder)) folders.insert(folder);
  };
  const auto add_for_make = [&](const fs::path& folder) {
    add(folder);
    for (const char* name : {"GNUmakefile", "makefile", "Makefile"}) {
      for (const std::string& path : outside_paths(folder / name)) {
        std::error_code missing;
        const fs::directory_entry named(folder / path, missing);
        if (named.is_directory(missing) || may_be_code(named)) add(named);
      }
    }
  };
  for (const Command& call : calls_of(command)) {
    const bool is_make = call.argv.front() == "make";
    add(call.directory);
    if (is_make) add_for_make(call.directory);
    for (const std::string& word : call.argv) {
      const fs::path named = fs::path(call.directory) / word;
      std::error_code missing;
      if (is_make && fs::is_directory(named, missing)) add_for_make(named);
      if (fs::path(word).has_parent_path() && may_be_code(fs::directory_entry(named, missing)))
        add(named);
    }
    for (const char* variable : {"PATH", "LD_LIBRARY_PATH"}) {
      const auto given = call.environment.find(variable);
      if (given == call.environment.end()) continue;
      for (const std::string& folder : split(given->second, ':'))
        add(fs::path(call.directory) / folder);
    }
  }
  return {folders.begin(), folders.end()};
}

}  // namespace paceline
