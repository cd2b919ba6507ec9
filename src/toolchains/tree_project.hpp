// Writes the CMake project that builds some benchmark programs with one set of compilers and flags.
#pragma once

#include "process/files.hpp"
#include "suite/column.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {

// What one benchmark program is made from.
struct Recipe {
  fs::path source;        // empty: the harness alone, to ask for the device
  Column column;          // the back end "gbench" means a Google Benchmark source
  fs::path variant_file;  // empty for the portable variant
};

// What a compiler or the linker printed, in a step that succeeded.
struct StepOutput {
  fs::path source;  // empty for the linker
  fs::path file;
};

struct BuiltProgram {
  fs::path executable;        // empty if it did not build
  std::string source_digest;  // of the user's files and flags: the same for every back end
  std::string error;          // the compiler's first errors
  fs::path log;
  bool is_stale = false;            // under --no-rebuild, an input has changed since
  std::vector<StepOutput> outputs;  // without the harness's own steps
};

// Recipes that get equal settings share a build tree, and with it the harness's objects.
struct TreeSettings {
  std::vector<Compiler> compilers;  // C++, then the back end's own and C if it has them
  std::string preamble;             // of the CMakeLists.txt: compilers and flags
  std::string gpu_architectures;    // that it is built for, where its compiler looks for itself

  std::string key() const;                 // names the tree
  std::string compiler_signature() const;  // changes when a compiler is rebuilt
};

TreeSettings tree_settings(Toolchain& toolchain, const std::string& backend);

struct ProgramTargets {
  std::string executable;
  Strings objects;                // the targets that it is linked from, the benchmark's own first
  std::vector<fs::path> sources;  // of the first of those, which are not the harness's
};

// Starts with `file_name_for(source)`.
std::string program_target_name(const Recipe& recipe);

// Returns the targets of each recipe.
std::vector<ProgramTargets> write_tree_project(const fs::path& tree, Toolchain& toolchain,
                                               const TreeSettings& settings,
                                               const std::vector<Recipe>& recipes);

}  // namespace paceline
