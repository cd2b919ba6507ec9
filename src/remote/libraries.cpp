// A program takes its own loader and shared libraries along, so that it runs on any Linux.
#include <unistd.h>

#include <algorithm>
#include <array>
#include <set>

#include "dependencies/program_files.hpp"
#include "process/child.hpp"
#include "remote/uploads.hpp"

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

constexpr const char* c_library = "libc.so.6";

// The starts of file names. Plug-ins lie beside their runtime.
struct PluginFamily {
  const char* runtime;
  const char* plugin;
};

constexpr std::array plugin_families{PluginFamily{"libgomp.so", "libgomp-plugin-"},
                                     PluginFamily{"libur_loader.so", "libur_adapter_"}};

bool has_name(const fs::path& file, const char* start) {
  return file.filename().string().starts_with(start);
}

// Each under the name with one version number, by which it is loaded.
std::vector<fs::path> plugins_beside(const fs::path& library) {
  std::vector<fs::path> plugins;
  for (const PluginFamily& family : plugin_families) {
    if (!has_name(library, family.runtime)) continue;
    for (const fs::path& file : fs::directory_iterator(library.parent_path())) {
      if (has_name(file, family.plugin) && file.stem().extension() == ".so")
        plugins.push_back(file);
    }
  }
  return plugins;
}

// Whether another machine's file of that name will do. A runtime is part of what is measured, and
// refuses the plug-ins of another version. cuBLAS is too large to copy without need.
bool is_interchangeable(const fs::path& file, const fs::path& system_folder) {
  if (has_name(file, "libgomp") || has_name(file, "libomp")) return false;
  return has_name(file, "libcublas") || fs::equivalent(file.parent_path(), system_folder);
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

SharedLibraries libraries_and_plugins_of(const fs::path& program, const Command& start) {
  const SharedLibraries linked = libraries_of(program, start);
  SharedLibraries all = linked;
  const auto add = [&](const fs::path& file) {
    if (std::ranges::count(all.files, file.filename(), &fs::path::filename) == 0)
      all.files.push_back(file);
  };
  for (const fs::path& library : linked.files) {
    for (const fs::path& plugin : plugins_beside(library)) {
      add(plugin);
      std::ranges::for_each(libraries_of(plugin, start).files, add);
    }
  }
  return all;
}

Strings pack_device_libraries(const SharedLibraries& libraries, const RemoteMachine& remote,
                              Uploads& uploads) {
  const auto libc = std::ranges::find(libraries.files, fs::path(c_library), &fs::path::filename);
  if (libc == libraries.files.end() || !remote.libraries.contains(c_library)) return {};

  std::vector<fs::path> files = libraries.files;
  std::erase_if(files, [&](const fs::path& file) {
    return remote.libraries.contains(file.filename()) &&
           is_interchangeable(file, libc->parent_path());
  });
  if (files.empty()) return {};
  return {"sh", "-c",
          R"(export LD_LIBRARY_PATH="$0${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"; exec "$@")",
          pack_library_files(files, remote.own_folder() / remote.numbered("device-lib"), uploads)};
}

}  // namespace paceline
