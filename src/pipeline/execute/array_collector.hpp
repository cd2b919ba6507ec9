// Takes in what the jobs of an array write, and gives up on those that will write no more.
#pragma once

#include <unordered_map>

#include "pipeline/execute/array_folder.hpp"
#include "process/spawn.hpp"
#include "remote/slurm.hpp"

namespace paceline {

class ArrayCollector {
 public:
  ArrayCollector(ArrayFolder folder, JobArray array, fs::path log_folder, EventSink events);

  // Throws UserError if a job refuses the request before any has accepted it.
  void read_events();

  // A job that is stuck for `timeout` seconds is cancelled.
  void judge_tasks(const std::map<int, JobState>& states, double timeout);

  bool is_over() const;
  // Whether the jobs have accepted the request, so that they may hold results.
  bool has_begun() const { return prepared_ || has_bisected_; }

  // Each case without a result fails with its job's reason. Throws if no job got as far as cases.
  void fail_what_is_missing();

 private:
  struct ArrayTask {
    std::streamoff read = 0;
    bool is_over = false;
    bool has_run = false;
    std::string reason;
    std::optional<Clock::time_point> stuck_since;
  };

  void read_events_of(int index);
  void judge_task(int index, const JobState& state, double timeout);
  bool is_announced();
  void take(Event event, ArrayTask& task);
  void take_machine(const Machine& machine);
  bool place_case(const CaseId& id, std::size_t& index);
  Result failure_of_task(int index) const;

  ArrayFolder folder_;
  JobArray array_;
  fs::path log_folder_;
  EventSink events_;
  bool is_comparison_ = false;
  std::vector<ArrayTask> tasks_;
  bool has_bisected_ = false;
  std::optional<event::Prepared> prepared_;
  std::unordered_map<std::string, std::size_t> places_;  // of its cases, by name
  std::vector<bool> is_reported_;                        // by place
  std::optional<Machine> machine_;
};

}  // namespace paceline
