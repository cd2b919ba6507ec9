// Configures and builds a CMake project with Ninja. `placeholders` say where.
#pragma once

#include "projects/project_steps.hpp"
#include "toolchains/compiler.hpp"

namespace paceline {

// `settings` have their C compiler and flags filled in.
bool configure_cmake_project(const CMakeRecipe& recipe, const ProjectSettings& settings,
                             const Settings& placeholders, BuildSteps& steps);

// Whether the configured build would put a program, a library or a generated file in `root`.
bool cmake_builds_into(const fs::path& root, const Settings& placeholders);

// The languages that the configured build compiles.
std::set<Language> cmake_languages(const fs::path& build);

// Whether building would change nothing.
bool is_cmake_build_current(const CMakeRecipe& recipe, const fs::path& build);

bool build_cmake_project(const CMakeRecipe& recipe, const Settings& placeholders,
                         BuildSteps& steps);

}  // namespace paceline
