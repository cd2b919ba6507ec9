#include "projects/project_downloads.hpp"

#include <fmt/format.h>

#include "model/secret_syntax.hpp"
#include "net/download.hpp"
#include "net/unpack.hpp"
#include "projects/checkout.hpp"
#include "projects/folder_locks.hpp"
#include "toolchains/file_state.hpp"

namespace paceline {
namespace {

fs::path download_place(const Download& file, const Workdir& workdir) {
  const std::string name =
      file.sha256.empty() ? file_name_for(without_login(file.url)) : file.sha256;
  return workdir.area(Area::sources) / ("download-" + name);
}

void download_to(const fs::path& place, const Download& file, const OnBuildOutput& on_output) {
  std::uintmax_t told = -1;
  download(file.url, file.sha256, place, [&](std::uintmax_t bytes, std::uintmax_t total) {
    const std::uintmax_t megabytes = bytes / 1'000'000;
    if (!on_output || std::exchange(told, megabytes) == megabytes) return;
    on_output(fmt::format("[{}/{}] MB of {}", megabytes, total / 1'000'000, file.url));
  });
  // Folders of data link to it, and a benchmark must not change it there.
  fs::permissions(place, fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write,
                  fs::perm_options::remove);
}

fs::path fetch_download(const Download& file, const Workdir& workdir,
                        const OnBuildOutput& on_output) {
  fs::path place = download_place(file, workdir);
  const FileLock lock = lock_beside(place);
  if (!fs::exists(place)) download_to(place, file, on_output);
  return place;
}

// `fill` works in a draft, which takes the folder's name once it is complete.
template <typename Fill>
void make_folder_once(const fs::path& folder, const Fill& fill) {
  const FileLock lock = lock_beside(folder);
  if (fs::exists(folder)) return;
  const fs::path draft = folder.string() + ".part";
  fs::remove_all(draft);
  fs::create_directory(draft);
  try {
    fill(draft);
  } catch (...) {
    fs::remove_all(draft);
    throw;
  }
  fs::rename(draft, folder);
}

void place_data_file(const fs::path& file, const fs::path& place) {
  fs::create_directories(place.parent_path());
  fs::remove(place);
  std::error_code has_no_links;
  fs::create_hard_link(file, place, has_no_links);
  if (has_no_links) fs::copy_file(file, place);
}

// Empty for a file elsewhere, and for one that has gone but is kept under its SHA-256.
fs::path local_data_file(const Download& file) {
  const std::string path = file.url.starts_with("file://") ? file.url.substr(7) : file.url;
  return path.starts_with('/') && (file.sha256.empty() || fs::exists(path)) ? path : "";
}

void remove_other_data_folders(const fs::path& folder, const std::string& prefix) {
  for (const fs::path& other : entries_of(folder.parent_path())) {
    if (other == folder || other.has_extension() || !other.filename().string().starts_with(prefix))
      continue;
    if (const auto unused = lock_unless_in_use(other)) {
      // Renamed first, so that an interruption leaves no folder that passes for complete.
      const fs::path draft = other.string() + ".part";
      std::error_code has_gone;
      fs::rename(other, draft, has_gone);
      fs::remove_all(draft);
    }
  }
}

void refresh_project(const ManifestProject& project, const Workdir& workdir,
                     const OnBuildOutput& on_output) {
  if (!project.git.empty()) refresh_history(project.git, project.rev, workdir);
  for (const ExtraCheckout& each : project.checkouts) refresh_history(each.git, each.rev, workdir);
  for (const Download& file : project.data) {
    if (!file.sha256.empty()) continue;
    const fs::path place = download_place(file, workdir);
    const FileLock lock = lock_beside(place);
    if (fs::exists(place)) download_to(place, file, on_output);
  }
}

}  // namespace

std::string learn_sha256(const std::string& url, const Workdir& workdir,
                         const OnBuildOutput& on_output) {
  const fs::path draft = workdir.area(Area::sources) / ("unchecked-" + digest(url));
  const FileLock lock = lock_beside(draft);
  download_to(draft, {url}, on_output);
  std::string sha256 = sha256_of_file(draft);
  fs::rename(draft, download_place({url, sha256}, workdir));
  return sha256;
}

fs::path fetch_archive(const Download& archive, const Workdir& workdir,
                       const OnBuildOutput& on_output) {
  fs::path folder = workdir.area(Area::sources) / ("archive-" + archive.sha256);
  make_folder_once(folder, [&](const fs::path& draft) {
    unpack_archive(fetch_download(archive, workdir, on_output), draft / "files", archive.url);
    const std::vector<fs::directory_entry> top{fs::directory_iterator(draft / "files"), {}};
    const bool has_one_folder = top.size() == 1 && fs::is_directory(top[0].symlink_status());
    // Settled now, since a benchmark may add files later.
    fs::create_directory_symlink(
        has_one_folder ? top[0].path().lexically_relative(draft) : fs::path("files"),
        draft / "top");
  });
  return fs::canonical(folder / "top");
}

fs::path fetch_data(const std::vector<Download>& data, const Workdir& workdir,
                    const OnBuildOutput& on_output, UseLocks& use_locks) {
  std::string names;
  std::vector<fs::path> files;
  std::string states;
  for (const Download& each : data) {
    names +=
        shell_line({without_login(each.url), each.sha256, each.name, each.unpack ? "unpack" : ""});
    const fs::path local = local_data_file(each);
    const fs::path& file =
        files.emplace_back(local.empty() ? fetch_download(each, workdir, on_output) : "");
    // A download's inode changes with each hard link to it.
    states += local.empty() ? std::to_string(fs::last_write_time(file).time_since_epoch().count())
                            : stat_signature({local});
  }
  const std::string prefix = "data-" + digest(names) + "-";
  fs::path folder = workdir.area(Area::sources) / (prefix + digest(states));
  mark_in_use(folder, use_locks);
  make_folder_once(folder, [&](const fs::path& draft) {
    const fs::path copy = draft / (prefix + "copy");
    for (std::size_t i = 0; i < data.size(); ++i) {
      if (files[i].empty()) download_to(copy, data[i], on_output);
      const fs::path& file = files[i].empty() ? copy : files[i];
      if (data[i].unpack) {
        unpack_archive(file, draft / data[i].name, data[i].url);
      } else {
        place_data_file(file, draft / data[i].name);
      }
      fs::remove(copy);
    }
    remove_other_data_folders(folder, prefix);
  });
  return folder;
}

void refresh_sources(const ManifestSuite& suite, const Workdir& workdir,
                     const OnBuildOutput& on_output) {
  for (const ManifestProject& each : suite.components) refresh_project(each, workdir, on_output);
  refresh_project(suite, workdir, on_output);
}

}  // namespace paceline
