// One task of a plan while `run` measures it, in trials. A trial opens the case in a new process
// and samples it.
#pragma once

#include "worker/case_runner.hpp"

namespace paceline {

class SampledCase {
 public:
  // `share` is its part of the budget, in seconds.
  SampledCase(const Plan& plan, const Platform& platform, const Task& task, double share)
      : plan_(&plan), platform_(&platform), task_(&task), share_(share) {}

  // The first trial checks the case, and the later ones time it in the same way.
  void run_trial(CaseRunner& runner);

  // Whether another trial would add something, whatever it costs.
  bool wants_trial() const;

  // Whether the case must get another trial, however little time the other cases have left.
  bool is_owed_trial() const;

  const Task& task() const { return *task_; }

  // A report repeats all the samples, so very many short trials do not get one each.
  bool is_due_report() const;
  Result report(bool is_open);

  // In seconds.
  double spent() const { return preparing_ + sampling_; }
  double next_trial_cost() const { return next_trial_cost_; }
  double owed_time() const;

 private:
  bool has_budget() const { return plan_->budget > 0; }
  bool follows_repetition() const;
  bool has_one_trial() const;

  void run_first_trial(CaseRunner& runner);
  void take_over(const Result& earlier);
  void run_later_trial(CaseRunner& runner);
  Slice check_and_sample(Session& session, double start);
  Slice sample(Session& session);
  void count_samples(const std::vector<Metric>& added);

  const Plan* plan_;
  const Platform* platform_;
  const Task* task_;
  double share_;

  Result result_;
  Method method_;
  int trials_ = 0;                 // with those before --resume
  std::size_t least_samples_ = 1;  // of a trial

  // In seconds.
  double trial_length_ = 0;     // of sampling
  double preparing_ = 0;        // the checks; under a budget, also the first opening
  double sampling_ = 0;         // with the later openings
  double reported_ = 0;         // the part of that time that has been reported
  double in_slices_ = 0;        // sampling, without the openings
  double queued_ = 0;           // of that, waiting for a core
  double next_trial_cost_ = 0;  // a guess
};

}  // namespace paceline
