// Stepped Google Benchmark processes that outlast a case, and wait for the next ones of the plan.
// A program's start takes the longer the more benchmarks it has, so many cases must share one.
// No process runs a case twice, so each of a case's samples here comes from another process.
#pragma once

#include <list>
#include <map>
#include <unordered_map>

#include "kinds/gbench/driver/steps.hpp"

namespace paceline {

// What is found out once for a program.
struct GbenchTraits {
  std::optional<bool> takes_batch_size;
  std::optional<bool> can_step;
};

struct GbenchCost {
  double wall_seconds = 0;
  CoreUse cores;
};

class GbenchPool {
 public:
  explicit GbenchPool(const Plan& plan);

  GbenchTraits& traits_of(std::size_t program) { return programs_[program].traits; }

  struct Step {
    Result result;
    GbenchCost cost;
  };

  // Nothing, if the case needs a process of its own. That is so whenever a shared one ends badly,
  // as another case may be to blame.
  std::optional<Step> run_case(std::size_t program, const Command& command, const std::string& name,
                               const Strings& flags, double timeout);

  // From now on, the case has processes of its own.
  void leave_out(std::size_t program, const std::string& name);

 private:
  struct Case {
    std::string name;
    bool is_left_out = false;
    double seconds = 0;  // of its last step
  };

  struct Cases {
    GbenchTraits traits;
    std::vector<Case> in_order;
    std::unordered_map<std::string, std::size_t> places;
  };

  struct Process {
    std::size_t program = 0;
    Strings flags;
    std::vector<std::size_t> to_come;  // places among the cases, the next one last
    std::size_t last = 0;              // the place of the case that it has just run
    std::unique_ptr<SteppedGbench> stepped;
  };

  bool can_reach(const Process& process, std::size_t place) const;
  Process start(std::size_t program, const Command& command, std::size_t place,
                const Strings& flags, double timeout) const;
  Step step(Process& process);

  std::map<std::size_t, Cases> programs_;
  std::list<Process> waiting_;  // the one that was used last is first
};

}  // namespace paceline
