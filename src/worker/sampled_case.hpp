// One task of a plan while `run` measures it, with one visit after another, each in a new process.
#pragma once

#include "worker/case_runner.hpp"

namespace paceline {

class SampledCase {
 public:
  // `share` is its part of the budget, in seconds.
  SampledCase(const Plan& plan, const World& world, const Task& task, double share)
      : plan_(&plan), world_(&world), task_(&task), share_(share) {}

  // The first visit checks the case, and the later ones time it in the same way.
  void visit(CaseRunner& runner);

  // Whether another visit would add something, whatever it costs.
  bool wants_visit() const;

  // Whether that visit is its due, however little time the other cases have left.
  bool is_owed_visit() const;

  const Task& task() const { return *task_; }

  // A report repeats all the samples, so very many short visits do not get one each.
  bool is_due_report() const;
  Result report(bool is_open);

  // In seconds.
  double spent() const { return preparing_ + sampling_; }
  double next_visit_cost() const { return next_visit_cost_; }
  double owed_time() const;

 private:
  bool has_budget() const { return plan_->budget > 0; }
  bool follows_repetition() const;
  bool has_one_visit() const;

  void visit_first(CaseRunner& runner);
  void take_over(const Result& earlier);
  void visit_again(CaseRunner& runner);
  Slice check_and_sample(Session& session, double start);
  Slice sample(Session& session);
  void count_samples(const std::vector<Metric>& added);

  const Plan* plan_;
  const World* world_;
  const Task* task_;
  double share_;

  Result result_;
  Method method_;
  int visits_ = 0;                 // with those before --resume
  std::size_t least_samples_ = 1;  // of a visit

  // In seconds.
  double visit_length_ = 0;     // of sampling
  double preparing_ = 0;        // the checks; under a budget, also the first opening
  double sampling_ = 0;         // with the later openings
  double reported_ = 0;         // of that, by the last report
  double in_slices_ = 0;        // sampling, without the openings
  double queued_ = 0;           // of that, waiting for a core
  double next_visit_cost_ = 0;  // a guess
};

}  // namespace paceline
