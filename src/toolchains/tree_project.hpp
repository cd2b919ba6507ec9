// Writes the CMake project that builds some benchmark programs with one set of compilers and flags.
#pragma once

#include "toolchains/recipe.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {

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
  Strings objects;  // the targets that it is linked from, the benchmark's own first
};

// Starts with `file_name_for(source)`.
std::string program_target_name(const Recipe& recipe);

// Returns the targets of each recipe.
std::vector<ProgramTargets> write_tree_project(const fs::path& tree, Toolchain& toolchain,
                                               const TreeSettings& settings,
                                               const std::vector<Recipe>& recipes);

}  // namespace paceline
