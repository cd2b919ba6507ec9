// Builds benchmark programs in the workdir, and again only when an input has changed.
#pragma once

#include "store/workdir.hpp"
#include "toolchains/file_state.hpp"
#include "toolchains/ninja.hpp"
#include "toolchains/tree_project.hpp"

namespace paceline {

struct BuildHooks {
  OnBuildStep on_step = [](std::size_t, std::size_t) {};
  std::function<void()> on_wait;  // for another command's build
  std::function<Descriptor()> lock_machine = [] { return Descriptor(); };  // before any compiling
};

class Builder {
 public:
  Builder(const Workdir& workdir, Toolchain& toolchain, bool no_rebuild, BuildHooks hooks);

  // In parallel, and in the order given. An executable is never written again once it is there.
  std::vector<BuiltProgram> build(const std::vector<Recipe>& recipes);

 private:
  struct Tree {
    TreeSettings settings;
    std::string key;
    std::string signature;
  };

  const Tree& tree_for(const Recipe& recipe);
  fs::path program_folder(const Recipe& recipe);
  std::optional<BuiltProgram> find_built(const Recipe& recipe);
  void build_in(const Tree& tree, const std::vector<Recipe>& recipes);
  // Moves the executable out of the build tree.
  void publish(const Recipe& recipe, const Inputs& inputs, BuiltProgram& built);
  std::string source_digest(const fs::path& source, const Inputs& inputs) const;

  const Workdir* workdir_;
  Toolchain* toolchain_;
  bool no_rebuild_;
  BuildHooks hooks_;
  FileDigests digests_;
  std::map<std::string, Tree> trees_;       // by back end
  std::map<fs::path, BuiltProgram> known_;  // by program folder
};

// Returns the bytes that it freed.
std::uintmax_t remove_builds_of(const fs::path& source, const Workdir& workdir);

}  // namespace paceline
