#include "projects/project_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "process/interrupt.hpp"
#include "projects/git.hpp"

namespace paceline {
namespace {

// Larger files are data, and go by size and date.
constexpr std::uintmax_t largest_compared_file = std::uintmax_t{16} << 20;

class TreeReader {
 public:
  TreeReader(fs::path root, const Workdir& workdir, bool reads_files)
      : root_(std::move(root)), reads_files_(reads_files) {
    // The workdir may be the root itself, or lie above it.
    const fs::path own = fs::canonical(workdir.root());
    if (!lies_within(root_, own)) left_out_.push_back(own);
    for (const Area area : {Area::builds, Area::programs, Area::projects, Area::sources,
                            Area::references, Area::logs}) {
      if (own == root_) left_out_.push_back(fs::canonical(workdir.area(area)));
    }
    add_folder(root_);
  }

  const TreeSnapshot& snapshot() const { return snapshot_; }

 private:
  void add_folder(const fs::path& folder) {
    if (fs::exists(folder / ".git") && work_tree_of(folder) == folder) {
      add_work_tree(folder);
      return;
    }
    for (const auto& entry :
         fs::directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
      add(entry.path());
    }
  }

  void add_work_tree(const fs::path& folder) {
    const Strings question{"ls-files", "-z", "--cached", "--others", "--exclude-standard"};
    Strings names = git_records(require_git(folder, question, "list " + folder.string()));
    for (std::string& name : names) {
      if (name.ends_with('/')) name.pop_back();
      if (name.ends_with("/CMakeCache.txt")) left_out_.push_back((folder / name).parent_path());
    }
    for (const std::string& name : names) add(folder / name);
  }

  void add(const fs::path& path) {
    throw_if_interrupted();
    if (path.filename() == ".git" || path.filename() == ".paceline" ||
        std::ranges::any_of(left_out_, [&](const auto& out) { return lies_within(path, out); })) {
      return;
    }
    std::error_code unreachable;
    const fs::file_status status = fs::symlink_status(path, unreachable);
    const std::string name = path.lexically_relative(root_);
    if (fs::is_symlink(status)) {
      snapshot_[name] = "link " + fs::read_symlink(path).string();
    } else if (access(path.c_str(), R_OK) != 0) {
      return;
    } else if (fs::is_directory(status) && !fs::exists(path / "CMakeCache.txt")) {
      snapshot_[name] = "folder";
      add_folder(path);
    } else if (fs::is_regular_file(status)) {
      const std::uintmax_t size = fs::file_size(path);
      const std::string content =
          !reads_files_ || size > largest_compared_file
              ? std::to_string(fs::last_write_time(path).time_since_epoch().count())
              : digest(read_file(path));
      snapshot_[name] =
          fmt::format("{} {} {}", size, content, static_cast<int>(status.permissions()));
    }
  }

  fs::path root_;
  bool reads_files_;
  std::vector<fs::path> left_out_;
  TreeSnapshot snapshot_;
};

// A link into the tree leads into the copy, and one out of it still leads to the same place.
void copy_link(const fs::path& root, const fs::path& link, const fs::path& copy) {
  const fs::path target = (link.parent_path() / fs::read_symlink(link)).lexically_normal();
  fs::create_symlink(
      lies_within(target, root) ? target.lexically_relative(link.parent_path()) : target, copy);
}

}  // namespace

fs::path tree_root(const fs::path& folder) {
  const auto top = work_tree_of(folder);
  if (!top || *top == folder || ask_git(folder, {"check-ignore", "--quiet", "."})) {
    return folder;
  }
  return *top;
}

TreeSnapshot take_snapshot(const fs::path& root, const Workdir& workdir) {
  return TreeReader(root, workdir, true).snapshot();
}

std::vector<fs::path> source_files_in(const fs::path& root, const Workdir& workdir,
                                      Strings endings) {
  std::ranges::copy(
      split(".c .cppm .hip .cl .ispc .s .asm .ll .td .f .f90 .rs .go .zig .java .py .pyx .in", ' '),
      std::back_inserter(endings));
  const TreeSnapshot tree = TreeReader(root, workdir, false).snapshot();
  // A build may write config.h, wherever config.h.in lies.
  std::set<fs::path> generated;
  for (const auto& [name, state] : tree) {
    if (name.ends_with(".in") || name.ends_with(".cmake") || name.ends_with(".cmakein"))
      generated.insert(fs::path(name).stem());
  }
  std::vector<fs::path> files;
  for (const auto& [name, state] : tree) {
    const fs::path file = root / name;
    const bool is_code = std::ranges::count(endings, lower_case(file.extension().string())) > 0;
    if ((is_code || is_unlisted_input(file)) && !generated.contains(file.filename()))
      files.push_back(file);
  }
  return files;
}

bool is_cmake_file(const fs::path& file) {
  return file.filename() == "CMakeLists.txt" || file.extension() == ".cmake";
}

bool is_unlisted_input(const fs::path& file) {
  constexpr std::array endings{".h",   ".hh",  ".hpp", ".hxx", ".cuh", ".inc", ".inl",
                               ".ipp", ".tpp", ".def", ".mk",  ".sh",  ".am",  ".ac"};
  const std::string name = lower_case(file.filename().string());
  return name.find("makefile") != std::string::npos || name.starts_with("make.") ||
         name == "configure" || is_cmake_file(file) ||
         std::ranges::any_of(endings, [&](const char* ending) { return name.ends_with(ending); });
}

void save_snapshot(const TreeSnapshot& snapshot, const fs::path& file) {
  std::string text;
  for (const auto& [name, content] : snapshot)
    text += fmt::format("{1}{0}{2}{0}", '\0', name, content);
  write_file(file, text);
}

TreeSnapshot load_snapshot(const fs::path& file) {
  TreeSnapshot snapshot;
  if (!fs::exists(file)) return snapshot;
  const Strings parts = split(read_file(file), '\0');
  for (std::size_t i = 0; i + 1 < parts.size(); i += 2) snapshot[parts[i]] = parts[i + 1];
  return snapshot;
}

Strings changed_files(const TreeSnapshot& before, const TreeSnapshot& now) {
  Strings changed;
  for (const auto& [name, content] : now) {
    if (!before.contains(name) || before.at(name) != content) changed.push_back(name);
  }
  for (const auto& [name, content] : before) {
    if (!now.contains(name)) changed.push_back(name);
  }
  return changed;
}

bool is_compiled_file(const fs::path& file) {
  const std::string magic = start_if_readable(file, 4);
  return magic == "\177ELF" || magic == "!<ar" || magic == "BC\300\336";
}

void copy_tree_files(const fs::path& root, const Strings& files, const fs::path& copy, bool first) {
  // The user's own build may have left these. Once they look older than their sources, make builds
  // them again with our settings, while a library that has no sources is still there.
  const auto long_ago =
      std::chrono::file_clock::from_sys(std::chrono::sys_seconds{} + std::chrono::days{1});
  fs::create_directories(copy);
  for (const std::string& name : files) {
    throw_if_interrupted();
    const fs::path from = root / name;
    const fs::path to = copy / name;
    fs::create_directories(to.parent_path());
    if (!first) fs::remove_all(to);
    if (fs::is_symlink(from)) {
      copy_link(root, from, to);
    } else if (fs::is_directory(from)) {
      fs::create_directory(to);
    } else {
      fs::copy_file(from, to);
      if (first)
        fs::last_write_time(to, is_compiled_file(to) ? long_ago : fs::last_write_time(from));
    }
  }
}

}  // namespace paceline
