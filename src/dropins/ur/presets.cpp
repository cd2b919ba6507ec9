#include "dropins/ur/presets.hpp"

#include <algorithm>

#include "commands/added_suites.hpp"
#include "model/error.hpp"

namespace paceline {
namespace {

// The runner's presets list its suites. An added one counts as such a suite by its name, and as
// compute-benchmarks also by the format that it reads.
bool preset_has(const std::string& preset, const ManifestSuite& suite) {
  const std::string name = lower_case(suite.name);
  if (preset == "sycl") return name != "umf";
  if (preset == "normal") return name != "umf" && name != "sycl-bench";
  if (preset == "minimal") {
    return name == "compute-benchmarks" ||
           std::ranges::any_of(suite.benchmarks, [](const ManifestBenchmark& benchmark) {
             return benchmark.reading.format == "compute-benchmarks";
           });
  }
  return preset == "full" || preset == name;
}

}  // namespace

UrSuites ur_suites_of(const std::string& preset, const Context& context) {
  const std::string wanted = lower_case(trim(preset));
  const Strings both{"overhead", "apps"};
  const std::map<std::string, UrSuites> built_in{
      {"full", {both}},         {"sycl", {both}},
      {"normal", {both}},       {"minimal", {{"overhead"}}},
      {"test", {both, "mini"}}, {"overhead", {{"overhead"}}},
      {"apps", {{"apps"}}}};
  UrSuites suites = built_in.contains(wanted) ? built_in.at(wanted) : UrSuites();

  Strings names = both;
  for (const fs::path& file : added_suite_files(context)) {
    bool is_chosen = false;
    for (const ManifestSuite& suite : read_manifest(file)) {
      names.push_back(suite.name);
      is_chosen = is_chosen || preset_has(wanted, suite);
    }
    if (is_chosen) suites.added.push_back(file);
  }
  if (!suites.built_in.empty() || !suites.added.empty()) return suites;
  throw UserError("--preset {}: it is one of {}, or one suite: {}", preset, ur_presets,
                  join(names));
}

}  // namespace paceline
