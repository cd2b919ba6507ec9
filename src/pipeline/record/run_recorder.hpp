// Measures a run's cases, and stores each as it finishes.
#pragma once

#include <unordered_map>
#include <unordered_set>
#include "analysis/probe_readings.hpp"
#include "pipeline/record/recording.hpp"

namespace paceline {

// Takes in the events of one machine, and shows its progress.
class RunRecorder {
 public:
  RunRecorder(std::string label, Recording& recording);

  void operator()(const Event& event);

 private:
  void begin(const event::Prepared& prepared);
  void take_machine(const Machine& machine);
  void keep(const Result& measured);
  void show_progress();

  std::string label_;
  Recording* recording_;
  Run* run_;
  Console* console_;
  Ceilings ceilings_;
  std::unordered_set<std::string> finished_;             // before --resume
  std::unordered_map<std::string, std::size_t> places_;  // among the run's results, by name
  std::vector<CaseId> cases_;
  std::size_t starts_ = 0;
  std::string current_;
};

Recording new_run(const Job& job, const std::string& save_name, Context& context);

// Measures what the run lacks. `review` sees one that is complete before it is stored as such, and
// may change its header. On one machine outside Slurm, `preview` sees the run before any measuring,
// with an empty result for each case to come, and may refuse it with a UserError.
Recorded<Run> record_run(Recording recording, const std::function<void(Run&)>& review = {},
                         const std::function<void(const Run&)>& preview = {});

}  // namespace paceline
