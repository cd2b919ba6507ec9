// Writes and changes the manifest of one suite, for `paceline suite`.
#pragma once

#include "suite/manifest.hpp"

namespace paceline {

// What is left empty stays as it is.
struct SuiteChanges {
  Settings origin;  // git and rev, or archive and sha256
  std::vector<Download> data;
  std::optional<CMakeRecipe> cmake;
  Strings build;  // shell lines

  std::string benchmark;                // may be left out where there is at most one
  std::map<Strings, std::string> keys;  // of that benchmark, each by its path: {"env", "HOME"}
  Settings metric;                      // the keys of its one pattern

  bool has_benchmark() const { return !benchmark.empty() || !keys.empty() || !metric.empty(); }
  bool is_empty() const {
    return origin.empty() && data.empty() && !cmake && build.empty() && !has_benchmark();
  }
};

// `text` is empty or a valid manifest with that suite. Comments are not kept.
std::string change_manifest(const std::string& text, const std::string& suite,
                            const SuiteChanges& changes);

// The components and the suite `from` of a valid manifest, with that suite under a new name.
std::string extract_suite(const std::string& text, const std::string& from, const std::string& to);

}  // namespace paceline
