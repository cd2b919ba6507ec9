// Runs the commands of one project build, into its log.
#pragma once

#include <fstream>

#include "projects/project.hpp"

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

}  // namespace paceline
