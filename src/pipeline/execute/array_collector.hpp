// Takes in what the jobs of an array write, and gives up on those that will write no more.
#pragma once

#include <unordered_map>

#include "pipeline/execute/array_folder.hpp"
#include "process/spawn.hpp"
#include "remote/slurm.hpp"

namespace paceline {

class ArrayCollector : private Forwarder {
 public:
  ArrayCollector(ArrayFolder folder, JobArray array, fs::path log_folder, Listener& listener);

  // Throws UserError if a job refuses the request before any has accepted it.
  void read_events();

  // A job that is stuck for `timeout` seconds is cancelled.
  void judge_jobs(const std::map<int, JobState>& states, double timeout);

  bool is_over() const;
  // Whether the jobs have accepted the request, so that they may hold results.
  bool has_begun() const { return agenda_.has_value(); }

  // Each case without a result fails with its job's reason. Throws if no job got as far as cases.
  void fail_what_is_missing();

 private:
  struct Job {
    std::streamoff read = 0;
    bool is_over = false;
    bool has_run = false;
    std::string reason;
    std::optional<Clock::time_point> stuck_since;
  };

  void read_events_of(int index);
  void judge_job(int index, const JobState& state, double timeout);
  bool has_agenda();
  std::optional<std::size_t> take_case(const CaseId& id);
  Result failure_of_job(int index) const;

  void on_machine(const Machine& machine) override;
  void on_result(std::size_t index, const Result& result) override;
  void on_verdict(std::size_t index, const CaseVerdict& verdict, bool final) override;
  void on_answer(const std::string& text) override;

  ArrayFolder folder_;
  JobArray array_;
  fs::path log_folder_;
  Listener* listener_;
  bool is_comparison_ = false;
  std::vector<Job> jobs_;
  Job* reading_ = nullptr;
  std::optional<Agenda> agenda_;
  std::unordered_map<std::string, std::size_t> places_;  // of the agenda's cases, by name
  std::vector<bool> is_reported_;                        // by place
  std::optional<Machine> machine_;
};

}  // namespace paceline
