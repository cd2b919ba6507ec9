// Fails a case whose program, script or shared library changes while it is measured.
#pragma once

#include "measure/world.hpp"
#include "process/program_files.hpp"

namespace paceline {

class ProgramWatch {
 public:
  // The files as they are now are the ones to measure.
  explicit ProgramWatch(const Plan& plan);

  // Its sessions throw CaseEnded in place of a sample of other code. They must not outlive this.
  World guard(World world);

 private:
  class Guard;

  struct File {
    std::string state;
    std::string writers;  // as in a ProgramFile, of the first program that has any
    int own_changes = 0;
  };
  using Files = std::map<fs::path, File>;

  struct Watched {
    std::vector<std::pair<Files::iterator, bool>> files;  // and whether its command may write it
    int slices = 0;
  };

  static void require_unchanged(const Watched& program);

  Files files_;
  std::vector<Watched> programs_;  // as in the plan
};

}  // namespace paceline
