// What --sycl, --ur and --adapter stand for: a compiler, an adapter, and variables to run under.
// Each function throws UserError for a value that names nothing.
#include "model/error.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {
namespace {

// By name. Packages without the development link have only the .so.0.
std::map<std::string, fs::path> ur_adapters_under(const fs::path& prefix) {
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
  const std::map<std::string, fs::path> adapters = ur_adapters_under(*prefix);
  if (adapters.contains(name)) return adapters.at(name);
  Strings known;
  known.reserve(adapters.size());
  for (const auto& [other, file] : adapters) known.push_back(other);
  throw UserError("{} has no adapter {}: there is no libur_adapter_{}.so in its lib or lib64; {}",
                  settings.ur.empty() ? prefix->string() : "--ur " + settings.ur, name, name,
                  known.empty() ? "--ur takes an install prefix of Unified Runtime, not its source"
                                : "--adapter can be " + join(known));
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
