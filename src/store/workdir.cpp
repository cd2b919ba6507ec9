#include "store/workdir.hpp"

#include <array>
#include <fstream>

#include "model/error.hpp"
#include "model/text.hpp"

namespace paceline {
namespace {

constexpr std::array area_names{"builds", "programs", "projects", "sources", "references", "logs"};
constexpr const char* area_marker = ".made-by-paceline";
constexpr const char* use_lock = "in-use.lock";

[[noreturn]] void refuse_workdir(const fs::path& root, const std::string& cause) {
  throw UserError("cannot write the workdir {}: {}; choose another with --workdir", root.string(),
                  cause);
}

}  // namespace

fs::path Workdir::locate(const std::string& chosen) {
  const fs::path root = chosen.empty() ? variable_or("PACELINE_WORKDIR", ".paceline") : chosen;
  return fs::absolute(root).lexically_normal();
}

Workdir::Workdir(const fs::path& root) : root_(root) {
  std::error_code error;
  if (fs::create_directories(root, error)) write_file(root / ".gitignore", "*\n");
  if (error) refuse_workdir(root, error.message());
  if (access(root.c_str(), W_OK) != 0) refuse_workdir(root, std::generic_category().message(errno));
  use_ = FileLock::acquire(root / use_lock, FileLock::Mode::shared);
}

fs::path Workdir::area(Area which) const {
  const fs::path folder = root_ / area_names.at(static_cast<std::size_t>(which));
  std::error_code error;
  fs::create_directory(folder, error);
  if (error) refuse_workdir(root_, error.message());
  if (access(folder.c_str(), R_OK | X_OK) != 0) {
    refuse_workdir(root_,
                   fmt::format("its folder {} is another user's", folder.filename().string()));
  }
  if (fs::is_empty(folder)) std::ofstream(folder / area_marker);
  if (!fs::exists(folder / area_marker)) {
    refuse_workdir(root_,
                   fmt::format("paceline did not make its folder {}", folder.filename().string()));
  }
  // Flags may hold secrets, which build files and programs then have too. A file system without
  // permissions refuses this, and is still of use.
  if (which == Area::builds || which == Area::programs || which == Area::projects) {
    fs::permissions(folder, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove,
                    error);
  }
  return fs::canonical(folder);
}

void Workdir::take_for_cleaning(const std::function<void()>& on_wait) {
  use_.reset();
  use_ = FileLock::acquire(root_ / use_lock, FileLock::Mode::exclusive, on_wait);
}

std::uintmax_t Workdir::remove_areas() const {
  std::uintmax_t bytes = 0;
  for (const char* name : area_names) {
    if (!fs::exists(root_ / name / area_marker)) continue;
    if (name == std::string_view("logs") && fs::exists(slurm_jobs_in(root_))) continue;
    // The marker goes last, so that an interrupted cleaning leaves a folder that is still ours.
    for (const auto& entry : fs::directory_iterator(root_ / name)) {
      if (entry.path().filename() != area_marker) bytes += remove_counting(entry.path());
    }
    fs::remove_all(root_ / name);
  }
  return bytes;
}

std::uintmax_t remove_counting(const fs::path& path) {
  const auto size_of = [](const fs::directory_entry& entry) {
    return fs::is_regular_file(entry.symlink_status()) ? entry.file_size() : 0;
  };
  std::uintmax_t bytes = size_of(fs::directory_entry(path));
  if (fs::is_directory(fs::symlink_status(path))) {
    for (const auto& entry : fs::recursive_directory_iterator(path)) bytes += size_of(entry);
  }
  fs::remove_all(path);
  return bytes;
}

}  // namespace paceline
