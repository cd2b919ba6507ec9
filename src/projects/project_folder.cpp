#include "projects/project_folder.hpp"

#include <algorithm>
#include <array>

#include "model/error.hpp"
#include "projects/checkout.hpp"
#include "projects/folder_locks.hpp"
#include "projects/git.hpp"
#include "projects/project_downloads.hpp"

namespace paceline {
namespace {

constexpr const char* finished_mark = "finished";
constexpr const char* toolchain_mark = "toolchain";
constexpr const char* snapshot_mark = "snapshot";
constexpr const char* invocation_mark = "ticket";

bool mark_says(const fs::path& mark, const std::string& text) {
  return fs::exists(mark) && read_file(mark) == text;
}

// The marks go first, so that an interruption leaves nothing that passes for a build.
std::uintmax_t remove_project_folder(const fs::path& folder) {
  fs::remove(folder / finished_mark);
  fs::remove(folder / toolchain_mark);
  return remove_counting(folder);
}

FileLock lock_project_folder(const fs::path& path, const std::function<void()>& on_wait) {
  fs::create_directories(path.parent_path());
  return lock_beside(path, on_wait);
}

// When the last build there succeeded; the earliest time if none did.
fs::file_time_type finishing_time(const fs::path& folder) {
  std::error_code unfinished;
  return fs::last_write_time(folder / finished_mark, unfinished);
}

void remove_idle_project_folder(const fs::path& folder) {
  const auto lock = FileLock::try_acquire(folder.string() + ".lock", FileLock::Mode::exclusive);
  if (lock && fs::exists(folder) && lock_unless_in_use(folder)) remove_project_folder(folder);
}

}  // namespace

std::string git_revision_of(const ManifestProject& project, const std::string& rev) {
  if (!is_working_tree(rev)) return rev;
  return project.rev.empty() ? "HEAD" : project.rev;
}

ProjectSource locate_project(const ManifestProject& project, const std::string& rev,
                             const Workdir& workdir, const OnBuildOutput& on_output) {
  if (project.archive) {
    return {.root = fetch_archive(*project.archive, workdir, on_output),
            .revision = "sha256:" + project.archive->sha256.substr(0, 12)};
  }
  ProjectSource source;
  std::string wanted = rev;
  if (!project.git.empty()) {
    wanted = git_revision_of(project, rev);
    source.root = fetch_history(project.git, {wanted}, workdir);
  } else {
    const fs::path folder = fs::canonical(project.folder);
    source.root = is_working_tree(rev) ? tree_root(folder) : work_tree_of(folder).value_or(folder);
    if (folder != source.root) source.prefix = folder.lexically_relative(source.root);
  }
  if (is_working_tree(wanted)) {
    if (work_tree_of(source.root) == source.root) source.revision = current_revision(source.root);
    return source;
  }
  source.commit = resolve_commit(source.root, wanted).hash;
  source.revision = short_hash(source.root, source.commit);
  return source;
}

ProjectSource locate_checkout(const ExtraCheckout& checkout, const Workdir& workdir) {
  const fs::path history = fetch_history(checkout.git, {checkout.rev}, workdir);
  return {
      .root = history, .commit = resolve_commit(history, checkout.rev).hash, .into = checkout.into};
}

ProjectFolder::ProjectFolder(fs::path path, ProjectSource source, bool copies,
                             const Workdir& workdir, const std::function<void()>& on_wait)
    : path_(std::move(path)),
      source_(std::move(source)),
      copies_(copies),
      workdir_(workdir),
      lock_(lock_project_folder(path_, on_wait)),
      top_(copies ? path_ / "source" : source_.root) {
  if (!copies && !source_.commit.empty()) {
    top_ = shared_checkout(source_.root, source_.commit, workdir);
  }
}

std::optional<std::string> ProjectFolder::finished_revision() const {
  if (!fs::exists(path_ / finished_mark)) return std::nullopt;
  return read_file(path_ / finished_mark);
}

bool ProjectFolder::was_built_for(const std::string& invocation_id,
                                  const std::string& toolchain) const {
  return finished_revision() && mark_says(path_ / toolchain_mark, toolchain) &&
         mark_says(path_ / invocation_mark, invocation_id);
}

bool ProjectFolder::has_current_sources(const std::string& toolchain) const {
  return finished_revision() && mark_says(path_ / toolchain_mark, toolchain) &&
         (!source_.commit.empty() ||
          load_snapshot(path_ / snapshot_mark) == take_snapshot(source_.root, workdir_));
}

fs::path ProjectFolder::mark_of(Language language) const {
  constexpr std::array names{"compiled-c", "compiled-cxx", "compiled-cuda"};
  return path_ / names.at(static_cast<std::size_t>(language));
}

bool ProjectFolder::misleads_build_tool(const std::string& file, const TreeSnapshot& before,
                                        const TreeSnapshot& now) const {
  const fs::path original = source_.root / file;
  if (copies_) return !now.contains(file) || is_unlisted_input(file) || is_compiled_file(original);
  // Ninja knows every input, but goes by dates: an older file may have been moved into place.
  std::error_code broken_link;
  return before.contains(file) && now.contains(file) &&
         fs::last_write_time(original, broken_link) < fs::last_write_time(path_ / snapshot_mark);
}

bool ProjectFolder::begin(const std::string& toolchain) {
  const bool was_finished = fs::remove(path_ / finished_mark);
  const TreeSnapshot before = load_snapshot(path_ / snapshot_mark);
  const TreeSnapshot now =
      source_.commit.empty() ? take_snapshot(source_.root, workdir_) : TreeSnapshot();
  Strings changed = changed_files(before, now);

  // After a failure, make can take a half-written file for a finished one. Ninja does not.
  const bool afresh = (copies_ && !was_finished) || !mark_says(path_ / toolchain_mark, toolchain) ||
                      std::ranges::any_of(changed, [&](const std::string& file) {
                        return misleads_build_tool(file, before, now);
                      });
  if (afresh) {
    fs::remove(path_ / toolchain_mark);
    fs::remove_all(path_);
    changed = changed_files({}, now);
  } else if (!was_finished || std::ranges::any_of(changed, is_cmake_file)) {
    fs::remove(build() / "CMakeCache.txt");  // it would keep an option's former default
  }
  fs::create_directories(build());

  if (copies_ && source_.commit.empty()) copy_tree_files(source_.root, changed, top_, afresh);
  if (copies_ && !source_.commit.empty() && afresh) {
    check_out(source_.root, source_.commit, top_, workdir_);
  }
  save_snapshot(now, path_ / snapshot_mark);
  write_file(path_ / toolchain_mark, toolchain);
  return afresh;
}

void ProjectFolder::add_checkout(const ProjectSource& checkout) const {
  const fs::path target = fs::weakly_canonical(source() / checkout.into);
  if (!lies_within(target, path_) || lies_within(source(), target)) {
    throw UserError("the checkout into {} leads through a link to {}; choose another folder",
                    checkout.into.string(), target.string());
  }
  check_out(checkout.root, checkout.commit, target, workdir_);
}

void ProjectFolder::finish(const std::string& invocation_id) const {
  write_file(path_ / invocation_mark, invocation_id);
  write_file(path_ / finished_mark, source_.revision);
}

fs::path numbered_build_folder(const fs::path& parent, const std::string& key, int number) {
  return parent / (number == 0 ? key : digest(key + std::to_string(number)));
}

int number_of_last_build(const fs::path& parent, const std::string& key) {
  int last = 0;
  for (int number = 1; fs::exists(numbered_build_folder(parent, key, number)); ++number) {
    if (finishing_time(numbered_build_folder(parent, key, number)) >
        finishing_time(numbered_build_folder(parent, key, last))) {
      last = number;
    }
  }
  return last;
}

void remove_spare_build_folders(const fs::path& parent, const std::string& key, int used) {
  int number = std::max(used, 1);
  while (fs::exists(numbered_build_folder(parent, key, number + 1))) ++number;
  for (; number > std::max(used, 1); --number)
    remove_idle_project_folder(numbered_build_folder(parent, key, number));
}

std::uintmax_t remove_project_folders(const fs::path& parent) {
  if (!fs::exists(parent)) return 0;
  std::uintmax_t bytes = 0;
  for (const auto& entry : fs::directory_iterator(parent)) {
    if (!entry.is_directory()) continue;
    const FileLock lock = lock_project_folder(entry.path(), {});
    bytes += remove_project_folder(entry.path());
  }
  return bytes;
}

}  // namespace paceline
