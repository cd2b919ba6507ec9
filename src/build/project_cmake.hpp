// Configures and builds a CMake project with Ninja. `placeholders` say where.
#pragma once

#include "build/project_steps.hpp"

namespace paceline {

bool configure_cmake_project(const CMakeRecipe& recipe, const ProjectSettings& settings,
                             const Settings& placeholders, BuildSteps& steps);

// Whether the configured build would put a program, a library or a generated file in `root`.
bool cmake_builds_into(const fs::path& root, const Settings& placeholders);

bool build_cmake_project(const CMakeRecipe& recipe, const Settings& placeholders,
                         BuildSteps& steps);

}  // namespace paceline
