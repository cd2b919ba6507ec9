// Builds a manifest's project in the workdir, in one folder for each suite, revision and settings.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>

#include "store/workdir.hpp"
#include "suite/manifest.hpp"

namespace paceline {

struct ProjectSettings {
  std::string rev;  // empty or ".": the tree as it is; for a git suite, its own rev
  std::string cxx;  // empty: the project's default
  std::string cxxflags;
  std::string cc;      // empty: the one that goes with `cxx`
  std::string cflags;  // empty: `cxxflags`, less those that only C++ has
  std::string cudaflags;
  std::string link;
  Settings cmake_defines;
  Settings environment;
  bool no_rebuild = false;    // take a finished build as it is; without one, build
  Settings given;             // the placeholders sycl, ur and adapter, where they have a value
  Settings base_environment;  // the variables that those three options set
  std::string sycl_cxx;       // the compiler of {sycl}
  bool is_cross = false;      // the build's own tools need other compilers than its programs

  // Tells one paceline command from another. Builds with the same id share a folder without looking
  // at the sources again. Only a build with an id returns `use_locks`.
  std::string invocation_id;

  fs::path folder;  // that relative paths start from; empty for the current one
};

// Shared locks. While one exists, no command writes or removes the folder that it is for.
using UseLocks = std::vector<std::shared_ptr<FileLock>>;

struct BuiltProject {
  Settings placeholders;  // source, build and so on; none if the build failed
  std::string error;      // empty if it built; else the first errors
  fs::path log;
  std::string revision;           // as `current_revision` gives it
  std::set<std::string> reached;  // the compiler settings that had an effect on the build
  Settings environment;           // to run in: the base, its components' and its own
  std::string stamp;  // of a component: changes when what is built on it must start afresh
  UseLocks use_locks;
};

using OnBuildOutput = std::function<void(const std::string& line)>;

// Builds the suite's components, and then the suite. A download or a build that fails is a value;
// bad usage, such as an unknown revision in the settings, is a UserError.
BuiltProject build_project(const ManifestSuite& suite, const ProjectSettings& settings,
                           const Workdir& workdir, const OnBuildOutput& on_output);

// Fixes the commits that `build_project` will build. A branch of a `git` source is fetched first,
// unless `no_rebuild` is set. Throws UserError.
void pin_project_revisions(const ManifestSuite& suite, const ProjectSettings& settings,
                           const Workdir& workdir);

// In the order given. The result is the last one's, or that of the first to fail.
BuiltProject build_components(const std::vector<ManifestProject>& components,
                              const ProjectSettings& settings, const Workdir& workdir,
                              const OnBuildOutput& on_output);

// `over` wins, except that a search path, such as LD_LIBRARY_PATH, goes in front of `under`'s.
Settings layer_environment(Settings under, const Settings& over);

// Returns the bytes that it freed.
std::uintmax_t remove_project_builds(const ManifestSuite& suite, const Workdir& workdir);

// Runs `shell_command` in one private checkout, {source}, that moves from commit to commit, so
// that a large project rebuilds incrementally at a fixed path. Each call replaces what the last
// one with the same `slot` built. Other commands are kept out of that checkout until this process
// ends. The command runs under the lock that `lock_machine` gives.
BuiltProject build_with_command(const fs::path& repository, const std::string& rev,
                                const std::string& shell_command, const std::string& slot,
                                const Workdir& workdir, const OnBuildOutput& on_output,
                                const std::function<Descriptor()>& lock_machine = {});

}  // namespace paceline
