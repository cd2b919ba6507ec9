// Builds one suite or component, on top of the components that are built already.
#pragma once

#include "projects/project.hpp"

namespace paceline {

// What the components that a project needs give to it.
struct Foundation {
  Settings placeholders;  // NAME.source, NAME.build and NAME.install
  Settings environment;
  std::string stamps;
};

enum class ProjectRole { suite, component };

// The result has no environment yet.
BuiltProject build_single_project(const ManifestProject& project, ProjectRole role,
                                  const ProjectSettings& settings, const Foundation& foundation,
                                  const Workdir& workdir, const OnBuildOutput& on_output);

// Holds the project's builds.
fs::path project_builds_folder(const ManifestProject& project, const Workdir& workdir);

}  // namespace paceline
