// All that one build of a suite or component depends on, its compilers included.
#pragma once

#include "projects/project_folder.hpp"
#include "projects/project_single.hpp"

namespace paceline {

struct ProjectJob {
  const ManifestProject& project;
  const ProjectSettings& settings;
  const Foundation& foundation;
  const Workdir& workdir;
  const OnBuildOutput& on_output;
  ProjectSource source;
  std::vector<ProjectSource> checkouts;
  Settings inputs;  // the placeholders that do not depend on the build's folder
  std::string cxx;
  std::string cc;
  ProjectSettings chosen;  // `settings`, with the compilers' paths and what follows for C
  std::string toolchain;   // changes when a compiler or the surroundings do
  std::string machine;     // that a project's own -march=native would build for
  Leases leases;
};

Settings build_environment(const ProjectJob& job);

// Fills in `cxx`, `cc`, `chosen`, `toolchain` and `machine`. Throws UserError.
void identify_toolchain(ProjectJob& job);

}  // namespace paceline
