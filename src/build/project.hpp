// Builds a manifest's project in the workdir, in one folder for each suite, revision and settings.
#pragma once

#include <functional>
#include <string>

#include "store/workdir.hpp"
#include "suite/manifest.hpp"

namespace paceline {

struct ProjectSettings {
  std::string rev;  // empty or ".": the tree as it is; for a git suite, its own rev
  std::string cxx;  // empty: the project's default
  std::string cxxflags;
  std::string cudaflags;
  std::string link;
  Settings cmake_defines;
  Settings environment;
  bool no_rebuild = false;  // take a finished build as it is; without one, build
};

struct BuiltProject {
  Settings placeholders;  // source, build, cxx, cxxflags, jobs; none if the build failed
  std::string error;      // empty if it built; else the first errors
  fs::path log;
  std::string revision;  // as `current_revision` gives it
  Strings warnings;      // settings that the project's build may have ignored
};

using OnBuildOutput = std::function<void(const std::string& line)>;

// A build that fails is a value; bad usage, such as an unknown revision, is a UserError.
BuiltProject build_project(const ManifestSuite& suite, const ProjectSettings& settings,
                           const Workdir& workdir, const OnBuildOutput& on_output);

// Returns the bytes that it freed.
std::uintmax_t remove_project_builds(const ManifestSuite& suite, const Workdir& workdir);

// Runs `shell_command` in one private checkout, {source}, that moves from commit to commit, so
// that a large project rebuilds incrementally at a fixed path. Each call replaces what the last
// one with the same `slot` built. Other commands are kept out of that checkout until this process
// ends.
BuiltProject build_with_command(const fs::path& repository, const std::string& rev,
                                const std::string& shell_command, const std::string& slot,
                                const Workdir& workdir, const OnBuildOutput& on_output);

}  // namespace paceline
