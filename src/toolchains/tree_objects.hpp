// Removes a build tree's stale objects. Ninja goes by dates, and would reuse an object after an
// older file was moved into its source's place; so each target also records the content of its
// inputs.
#pragma once

#include <set>

#include "toolchains/file_state.hpp"
#include "toolchains/tree_project.hpp"

namespace paceline {

class TreeObjects {
 public:
  // Before the build: removes the executables, and the objects whose inputs have changed.
  TreeObjects(fs::path out, const std::vector<ProgramTargets>& programs);

  // After the build.
  void record_inputs();

  // All that went into a program, or only into its benchmark's own object.
  Inputs inputs_of(const ProgramTargets& program);
  const Inputs& own_inputs_of(const ProgramTargets& program) {
    return inputs_[program.objects.front()];
  }

 private:
  fs::path record_file(const std::string& target) const;

  fs::path out_;
  std::set<std::string> targets_;
  std::chrono::system_clock::time_point started_;
  FileDigests digests_;
  std::map<std::string, Inputs> inputs_;
};

}  // namespace paceline
