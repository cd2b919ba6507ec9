// Passes compilers and flags to a project's `build` steps. A makefile may set CXX or CFLAGS itself,
// so wrapper scripts on the PATH add whatever no step passes on.
#pragma once

#include "projects/project_folder.hpp"

namespace paceline {

struct StepSettings {
  Settings placeholders;
  Settings environment;
};

// `settings` have their C compiler and flags filled in, and `environment` is the build's.
StepSettings settings_for_steps(const ManifestProject& project, const ProjectSettings& settings,
                                const ProjectFolder& folder, const Settings& placeholders,
                                const Settings& environment);

// Which of cxx, cxxflags, cc, cflags, cudaflags and link had an effect on the build in `folder`.
// `given` are the settings as the user gave them.
std::set<std::string> reached_settings(const ManifestProject& project, const ProjectSettings& given,
                                       const ProjectFolder& folder);

bool compiles_c(const ManifestProject& project, const ProjectFolder& folder);

}  // namespace paceline
