// Fails a case whose program, script or shared library changes while it is measured.
#pragma once

#include "protocol/events.hpp"
#include "worker/platform.hpp"
#include "worker/used_code.hpp"

namespace paceline {

class ProgramWatch {
 public:
  // The files as they are now are the ones to measure.
  ProgramWatch(const Plan& plan, const EventSink& events);

  // Wraps the platform's sessions, so that they throw CaseEnded in place of returning a sample of
  // changed code. They must not outlive this object.
  Platform guard(Platform platform);

 private:
  class Guard;

  struct File {
    std::string state;
    std::string writers;  // as in a ProgramFile, of the first program that has any
    int own_changes = 0;
    bool has_met_a_writer = false;  // a command that may write it has been started
  };
  using Files = std::map<fs::path, File>;

  struct Watched {
    std::vector<std::pair<Files::iterator, bool>> files;  // and whether its command may write it
    std::vector<Files::iterator> outputs;  // other programs' files that its command names
    int slices = 0;
  };

  void find_outputs(const Program& program, Watched& watched);
  static void require_unchanged(const Watched& program);

  const EventSink* events_;
  UsedCode used_;
  Files files_;                    // that commands name
  std::vector<Watched> programs_;  // as in the plan
};

}  // namespace paceline
