// The steps of one project build: its own commands and CMake's, with their settings and their log.
#pragma once

#include <fstream>

#include "projects/project.hpp"
#include "projects/project_folder.hpp"
#include "toolchains/compiler.hpp"

namespace paceline {

class BuildSteps {
 public:
  BuildSteps(const fs::path& log, Settings environment, OnBuildOutput on_output);

  // False if it fails; `error` then says why.
  bool run(const Strings& argv, const fs::path& folder, const Settings& more_environment = {});
  const std::string& error() const { return error_; }

  void say(const std::string& line);

 private:
  std::ofstream log_;
  std::size_t logged_bytes_ = 0;
  Settings environment_;
  OnBuildOutput on_output_;
  std::string error_;
};

// The cores that this process may use.
int project_build_jobs();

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
