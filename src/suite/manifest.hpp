// Reads a paceline.toml: how to build a project, and which benchmarks it has.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/command.hpp"
#include "model/error.hpp"
#include "model/metric_pattern.hpp"
#include "suite/sweep.hpp"

namespace paceline {

// What is wrong with a manifest, and where: "FILE:LINE" or "FILE".
class ManifestError : public UserError {
 public:
  ManifestError(const std::string& place, const std::string& cause)
      : UserError("{}: {}", place, cause), cause_start_(place.size() + 2) {}
  const char* cause() const { return what() + cause_start_; }

 private:
  std::size_t cause_start_;
};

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
  OutputReading reading;
  Strings results;  // of a format; empty: all that a first call reports
};

struct CMakeRecipe {
  Settings defines;
  Strings targets;     // empty: all
  std::string folder;  // of CMakeLists.txt, within the source
  bool install = false;
};

struct Download {
  std::string url;     // or an absolute path
  std::string sha256;  // in lower case; empty if it is not known
  std::string name;    // of data, within {data}
  bool unpack = false;
};

// A further repository that a build expects to find.
struct ExtraCheckout {
  std::string git;
  std::string rev;
  std::string into;  // relative to the source
};

// What suites and components have in common: a source, and how to build it.
struct ManifestProject {
  std::string name;
  fs::path folder;  // of the manifest; absolute
  std::string git;  // with neither this nor an archive, the source is `folder`
  std::string rev;
  std::optional<Download> archive;
  std::vector<ExtraCheckout> checkouts;
  std::vector<Download> data;
  Strings needs;               // components, by name
  std::vector<Strings> patch;  // run once in a fresh copy of the source
  std::optional<CMakeRecipe> cmake;
  std::vector<Strings> build;  // run after CMake's build, if there are both
  Settings env;                // for its benchmarks, or for whatever needs it

  bool is_local() const { return git.empty() && !archive; }
};

struct ManifestSuite : ManifestProject {
  std::vector<ManifestProject> components;  // all that it depends on, in the order of building
  std::vector<ManifestBenchmark> benchmarks;
};

// The suites, in the file's order. A mistake is a UserError that names the file, line and key.
std::vector<ManifestSuite> read_manifest(const fs::path& file);

// The components of a manifest, each after those that it needs.
std::vector<ManifestProject> read_manifest_components(const fs::path& file);

// Whether the text that builds it, or that runs it, has this placeholder.
bool build_mentions(const ManifestProject& project, const std::string& placeholder);
bool run_mentions(const ManifestBenchmark& benchmark, const std::string& placeholder);

// What runs one case, and what reads its output. `placeholders` are those of the built project.
Command benchmark_command(const ManifestBenchmark& benchmark, const Params& params,
                          Settings placeholders);
OutputReading benchmark_reading(const ManifestBenchmark& benchmark, const Params& params,
                                Settings placeholders);

// Fills in placeholders such as {source}, in one pass: a value is never searched for them. {{ and
// }} are literal braces. A name that is not in `values` is a UserError.
std::string fill_placeholders(const std::string& text, const Settings& values);

// Fills each word. In the line of `sh -c`, values are quoted so that each stays one word. Only a
// {cxxflags} or {cflags} that stands alone becomes as many words as it has flags.
Strings fill_command(const Strings& words, const Settings& values);

// Whether a word, a variable or the directory has {name}.
bool mentions_placeholder(const Command& text, const std::string& name);

}  // namespace paceline
