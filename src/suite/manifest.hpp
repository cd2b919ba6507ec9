// Reads a paceline.toml: how to build a project, and which benchmarks it has.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/metric_pattern.hpp"
#include "suite/manifest_placeholders.hpp"
#include "suite/sweep.hpp"

namespace paceline {

namespace fs = std::filesystem;

inline constexpr const char* manifest_file_name = "paceline.toml";

struct ManifestBenchmark {
  std::string name;
  std::string driver;  // "native", "gbench" or "command"; empty: recognise the executable
  Strings run;         // a shell line is {"sh", "-c", line}
  Settings env;
  std::string directory = "{source}";
  Axes params;
  std::optional<double> margin;  // a fraction
  std::vector<MetricPattern> metrics;
};

struct CMakeRecipe {
  Settings defines;
  Strings targets;     // empty: all
  std::string folder;  // of CMakeLists.txt, within the source
};

struct ManifestSuite {
  std::string name;
  fs::path folder;  // of the manifest; absolute
  std::string git;  // empty: the source is `folder`
  std::string rev;
  std::optional<CMakeRecipe> cmake;
  std::vector<Strings> build;  // run after CMake's build, if there are both
  std::vector<ManifestBenchmark> benchmarks;
};

// The suites, in the file's order. A mistake is a UserError that names the file, line and key.
std::vector<ManifestSuite> read_manifest(const fs::path& file);

// What runs one case. `placeholders` are those of the built project.
Command benchmark_command(const ManifestBenchmark& benchmark, const Params& params,
                          Settings placeholders);

}  // namespace paceline
