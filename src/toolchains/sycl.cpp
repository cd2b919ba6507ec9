// What --sycl, --ur and --adapter stand for: a compiler, an adapter, and variables to run under.
// Each function throws UserError for a value that names nothing.
#include <algorithm>

#include "model/error.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {
namespace {

using UrAdapters = std::map<std::string, std::vector<fs::path>>;  // by name, from each build

// Of one install prefix or build folder. Packages without the development link have only the .so.0.
std::map<std::string, fs::path> ur_adapters_in(const fs::path& prefix) {
  constexpr std::string_view start = "libur_adapter_";
  std::map<std::string, fs::path> adapters;
  for (const char* folder : {"lib", "lib64"}) {
    for (const std::string_view end : {".so", ".so.0"}) {
      for (const fs::path& entry : entries_of(prefix / folder)) {
        const std::string file = entry.filename();
        if (!file.starts_with(start) || !file.ends_with(end) || access(entry.c_str(), F_OK) != 0)
          continue;
        adapters.emplace(file.substr(start.size(), file.size() - start.size() - end.size()), entry);
      }
    }
  }
  return adapters;
}

// Those of the folder itself, or else of the builds in it, such as build or out/build/release.
void find_ur_adapters(const fs::path& folder, int depth, UrAdapters& found) {
  const auto own = ur_adapters_in(folder);
  for (const auto& [name, file] : own) {
    const auto is_same = [&file = file](const fs::path& other) {
      return fs::equivalent(other, file);
    };
    if (std::ranges::none_of(found[name], is_same)) found[name].push_back(file);
  }
  if (!own.empty() || depth == 0) return;
  for (const fs::path& entry : entries_of(folder)) {
    std::error_code unreadable;
    if (fs::is_directory(entry, unreadable) && entry.filename() != ".git")
      find_ur_adapters(entry, depth - 1, found);
  }
}

std::string first_in_search_path(const fs::path& folder, const char* variable) {
  const std::string rest = variable_or(variable, "");
  return rest.empty() ? folder.string() : folder.string() + ":" + rest;
}

}  // namespace

std::optional<fs::path> sycl_compiler_path(const BuildSettings& settings) {
  if (settings.sycl.empty()) return find_program("icpx", settings.folder);
  for (const char* name : {"bin/icpx", "bin/clang++"}) {
    if (auto file = find_program(fs::path(settings.sycl) / name, settings.folder)) return file;
  }
  throw UserError("--sycl {}: there is no bin/icpx or bin/clang++ in it; name the compiler's root",
                  settings.sycl);
}

std::optional<fs::path> sycl_root(const BuildSettings& settings) {
  const std::optional<fs::path> compiler = sycl_compiler_path(settings);
  if (!compiler) return std::nullopt;
  return (settings.sycl.empty() ? fs::canonical(*compiler) : *compiler).parent_path().parent_path();
}

std::optional<fs::path> ur_adapter_path(const BuildSettings& settings) {
  if (settings.ur.empty() && settings.adapter.empty()) return std::nullopt;
  const std::optional<fs::path> prefix =
      settings.ur.empty() ? sycl_root(settings) : absolute_in(settings.folder, settings.ur);
  if (!prefix) {
    throw UserError("--adapter {}: there is no icpx on the PATH; add --sycl DIR or --ur DIR",
                    settings.adapter);
  }

  const std::string name = settings.adapter.empty() ? "level_zero" : lower_case(settings.adapter);
  const std::string subject = settings.ur.empty() ? prefix->string() : "--ur " + settings.ur;
  if (!fs::is_directory(*prefix)) throw UserError("{}: there is no such folder", subject);
  // Only a source tree is searched: it has a CMakeLists.txt, which intel/llvm keeps in llvm.
  const bool is_source =
      fs::exists(*prefix / "CMakeLists.txt") || fs::exists(*prefix / "llvm/CMakeLists.txt");
  UrAdapters adapters;
  find_ur_adapters(*prefix, is_source ? 3 : 0, adapters);
  if (adapters.contains(name)) {
    const std::vector<fs::path>& files = adapters.at(name);
    if (files.size() == 1) return files.front();
    Strings builds;
    for (const fs::path& file : files) builds.push_back(file.parent_path().parent_path());
    std::ranges::sort(builds);
    throw UserError("{} has several builds of the adapter {}; give --ur one of {}", subject, name,
                    join(builds));
  }

  Strings known;
  known.reserve(adapters.size());
  for (const auto& [other, files] : adapters) known.push_back(other);
  const char* advice = is_source ? "build Unified Runtime there first, or name its build folder"
                                 : "--ur takes Unified Runtime's install prefix, its build folder, "
                                   "or a source folder with a build in it";
  throw UserError("{} has no adapter {}: there is no libur_adapter_{}.so in {} lib or lib64; {}",
                  subject, name, name, is_source ? "any build's" : "its",
                  known.empty() ? advice : "--adapter can be " + join(known));
}

Settings ur_adapter_environment(const BuildSettings& settings) {
  const std::optional<fs::path> adapter = ur_adapter_path(settings);
  if (!adapter) return {};
  return {{ur_adapter_variable, *adapter}};
}

Settings sycl_environment(const BuildSettings& settings) {
  Settings environment;
  if (const auto root = settings.sycl.empty() ? std::nullopt : sycl_root(settings)) {
    environment = {{"PATH", first_in_search_path(*root / "bin", "PATH")},
                   {"LD_LIBRARY_PATH", first_in_search_path(*root / "lib", "LD_LIBRARY_PATH")}};
  }
  environment.merge(ur_adapter_environment(settings));
  return environment;
}

}  // namespace paceline
