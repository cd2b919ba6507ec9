// One Google Benchmark process that runs several cases, each only when it is asked to. The sides of
// a round can then follow each other within microseconds, and their start-up is shared.
//
// The library flushes its report before the first case and after each one, and there it is stopped.
#pragma once

#include <map>
#include <set>

#include "drivers/session.hpp"
#include "model/text.hpp"
#include "process/stepped_child.hpp"

namespace paceline {

// For a JSON report of every repetition. `length` is a count such as 100x, or a duration.
Strings gbench_flags(int repetitions, const std::string& length);

// The length that makes a repetition take about this long.
std::string gbench_duration(double seconds);

// The flags for a stepped process. Cases that have the same can share one.
Strings stepping_flags(const Method& method);

class SteppedGbench {
 public:
  // Returns when the process stands before its first case. All of these throw CaseEnded.
  SteppedGbench(const Command& command, const Strings& names, const Strings& flags, double timeout);

  Result run_case(const std::string& name);
  bool has_run_all() const { return taken_ == names_.size(); }
  void finish();

  CoreUse core_use() { return process_.child().core_use(); }
  std::string output() { return process_.child().log().text(); }

 private:
  std::string read_through(std::string_view ending);

  std::set<std::string> names_;
  double timeout_;
  SteppedChild process_;
  std::string opening_;                  // of the report, up to its first row
  std::map<std::string, Result> early_;  // of cases that the program has in another order
  std::size_t taken_ = 0;
};

// Whether the program can be stepped through this case, beside a second copy of itself: it may hold
// a lock or a port, or be started by a script that puts it out of reach.
bool can_step_gbench(const Command& command, const std::string& name, double timeout);

}  // namespace paceline
