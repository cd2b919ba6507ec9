// One build of a suite or a component, on top of the components that are built already: all that
// it depends on, its compilers included.
#pragma once

#include "projects/project_folder.hpp"

namespace paceline {

// What the components that a project needs give to it.
struct Dependencies {
  Settings placeholders;  // NAME.source, NAME.build and NAME.install
  Settings environment;
  std::string stamps;
};

struct ProjectJob {
  const ManifestProject& project;
  const ProjectSettings& settings;
  const Dependencies& dependencies;
  const Workdir& workdir;
  const OnBuildOutput& on_output;
  ProjectSource source;
  std::vector<ProjectSource> checkouts;
  Settings inputs;  // the placeholders that do not depend on the build's folder
  std::string cxx;
  std::string cc;
  ProjectSettings chosen;  // `settings`, with the compilers' paths and what follows for C
  std::string toolchain;   // changes when a compiler or its environment does
  std::string machine;     // that a project's own -march=native would build for
  UseLocks use_locks;
};

Settings build_environment(const ProjectJob& job);

// Fills in `cxx`, `cc`, `chosen`, `toolchain` and `machine`. Throws UserError.
void identify_toolchain(ProjectJob& job);

enum class ProjectRole { suite, component };

// The result has no environment yet.
BuiltProject build_single_project(const ManifestProject& project, ProjectRole role,
                                  const ProjectSettings& settings, const Dependencies& dependencies,
                                  const Workdir& workdir, const OnBuildOutput& on_output);

// Holds the project's builds.
fs::path project_builds_folder(const ManifestProject& project, const Workdir& workdir);

}  // namespace paceline
