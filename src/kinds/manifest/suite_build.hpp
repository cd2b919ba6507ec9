// Builds a manifest's suite with a request's settings.
#pragma once

#include "kinds/listing.hpp"
#include "projects/project.hpp"

namespace paceline {

ProjectSettings project_settings_of(const Workshop& workshop);

// In its turn. A failure is in the result.
BuiltProject build_suite(const ManifestSuite& suite, const ProjectSettings& settings,
                         Workshop& workshop);

// Shows a project's build or download on the console.
OnBuildOutput build_progress(Console& console);

}  // namespace paceline
