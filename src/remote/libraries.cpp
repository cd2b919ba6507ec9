#include "remote/libraries.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <set>

#include "dependencies/program_files.hpp"
#include "process/child.hpp"

namespace paceline {
namespace {

bool is_loader_name(const fs::path& file) {
  const std::string name = file.filename();
  return name.starts_with("ld-linux") || name.starts_with("ld-musl") || name.starts_with("ld64.so");
}

// These work only with the kernel module of their own version.
bool is_gpu_driver(const fs::path& file) {
  const std::string name = file.filename();
  return name.starts_with("libcuda.so") || name.starts_with("libnvidia-");
}

void add_shared_file(const fs::path& file, SharedLibraries& libraries) {
  if (is_loader_name(file)) {
    libraries.loader = file;
  } else if (!is_gpu_driver(file)) {
    libraries.files.push_back(file);
  }
}

// What stands in brackets on the lines of readelf's that have this tag.
Strings dynamic_entries(const std::string& listing, const std::string& tag) {
  Strings entries;
  for (const std::string& line : split(listing, '\n')) {
    const std::size_t start = line.find('[');
    if (line.find(tag) != std::string::npos && start != std::string::npos && line.ends_with(']'))
      entries.push_back(line.substr(start + 1, line.size() - start - 2));
  }
  return entries;
}

fs::path find_foreign_library(const std::string& name, const std::string& listing,
                              const Command& compiler) {
  for (const std::string& run_path : dynamic_entries(listing, "PATH)")) {
    for (const std::string& folder : split(run_path, ':')) {
      if (fs::exists(fs::path(folder) / name)) return fs::path(folder) / name;
    }
  }
  return trim(run_tool(compiler.with({"-print-file-name=" + name})).output);
}

fs::path folder_for_library(const fs::path& file, const fs::path& top) {
  return top / name_for_own(fs::canonical(file.parent_path()));
}

}  // namespace

SharedLibraries libraries_of(const fs::path& program, const Command& start) {
  SharedLibraries libraries;
  const Command ldd{{"ldd", fs::absolute(program)}, start.environment, start.directory};
  for (const fs::path& file : listed_libraries(run_tool(ldd).output))
    add_shared_file(fs::absolute(start.directory / file), libraries);
  return libraries;
}

SharedLibraries foreign_libraries_of(const fs::path& program, const Command& compiler) {
  SharedLibraries libraries;
  std::set<std::string> seen;
  for (std::vector<fs::path> unread{program}; !unread.empty();) {
    const std::string listing =
        run_tool({{"readelf", "--dynamic", unread.back()}, {{"LC_ALL", "C"}}}).output;
    unread.pop_back();
    for (const std::string& name : dynamic_entries(listing, "(NEEDED)")) {
      if (!seen.insert(name).second) continue;
      const fs::path file = find_foreign_library(name, listing, compiler);
      if (!file.is_absolute()) continue;
      add_shared_file(file, libraries);
      unread.push_back(file);
    }
  }
  return libraries;
}

std::string pack_library_files(const std::vector<fs::path>& files, const fs::path& top,
                               Uploads& uploads) {
  Strings folders;
  for (const fs::path& file : files) {
    const std::string folder = folder_for_library(file, top);
    uploads[folder / file.filename()] = fs::canonical(file);
    if (std::ranges::count(folders, folder) == 0) folders.push_back(folder);
  }
  return join(folders, ":");
}

Strings pack_libraries(const SharedLibraries& libraries, const RemoteMachine& remote,
                       Uploads& uploads, const fs::path& loader_folder) {
  if (libraries.loader.empty()) return {};
  const fs::path top = remote.own_folder() / remote.numbered("lib");
  const fs::path loader =
      (loader_folder.empty() ? folder_for_library(libraries.loader, top) : loader_folder) /
      libraries.loader.filename();
  uploads[loader] = fs::canonical(libraries.loader);
  return {loader, "--library-path", pack_library_files(libraries.files, top, uploads)};
}

std::string name_for_own(const std::string& text) {
  std::array<char, 256> computer{};
  gethostname(computer.data(), computer.size() - 1);
  return digest(computer.data() + text);
}

}  // namespace paceline
