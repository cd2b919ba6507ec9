// Builds a manifest's suite with a request's settings.
#pragma once

#include "kinds/build_context.hpp"
#include "projects/project.hpp"

namespace paceline {

ProjectSettings project_settings_of(const BuildContext& context);

// It waits while another command measures. A failure is in the result.
BuiltProject build_suite(const ManifestSuite& suite, const ProjectSettings& settings,
                         BuildContext& context);

// Shows a project's build or download on the console.
OnBuildOutput build_progress(Console& console);

}  // namespace paceline
