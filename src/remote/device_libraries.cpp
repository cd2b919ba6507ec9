#include "remote/device_libraries.hpp"

#include <algorithm>
#include <array>

namespace paceline {
namespace {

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
