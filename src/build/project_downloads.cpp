#include "build/project_downloads.hpp"

#include <fmt/format.h>

#include "build/checkout.hpp"
#include "build/file_state.hpp"
#include "net/download.hpp"
#include "net/unpack.hpp"

namespace paceline {
namespace {

FileLock lock_beside(const fs::path& path) {
  return FileLock::acquire(path.string() + ".lock", FileLock::Mode::exclusive);
}

fs::path download_place(const Download& file, const Workdir& workdir) {
  const std::string state = file.url.starts_with('/') ? stat_signature({file.url}) : "";
  const std::string name = file.sha256.empty() ? file_name_for(state + file.url) : file.sha256;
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
                    const OnBuildOutput& on_output) {
  std::vector<fs::path> files;
  files.reserve(data.size());
  std::string identity;
  for (const Download& each : data) {
    const fs::path& file = files.emplace_back(fetch_download(each, workdir, on_output));
    identity += fmt::format("{} {} {} {}\n", file.string(), each.name, each.unpack,
                            fs::last_write_time(file).time_since_epoch().count());
  }
  fs::path folder = workdir.area(Area::sources) / ("data-" + digest(identity));
  make_folder_once(folder, [&](const fs::path& draft) {
    for (std::size_t i = 0; i < data.size(); ++i) {
      if (data[i].unpack) {
        unpack_archive(files[i], draft / data[i].name, data[i].url);
      } else {
        place_data_file(files[i], draft / data[i].name);
      }
    }
  });
  return folder;
}

void refresh_sources(const ManifestSuite& suite, const Workdir& workdir,
                     const OnBuildOutput& on_output) {
  for (const ManifestProject& each : suite.components) refresh_project(each, workdir, on_output);
  refresh_project(suite, workdir, on_output);
}

}  // namespace paceline
