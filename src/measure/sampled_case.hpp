// One task of a plan while `run` measures it, with one visit after another, each in a new process.
#pragma once

#include "measure/case_runner.hpp"

namespace paceline {

// Enough to see how processes differ, and the fewest that show it at all.
inline constexpr int wanted_visits = 6;
inline constexpr int fewest_visits = 3;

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
  Result result() const;
  int visits() const { return visits_; }

  // In seconds.
  double spent() const { return preparing_ + sampling_; }
  double next_visit_cost() const { return next_visit_cost_; }
  double owed_time() const;

 private:
  bool has_budget() const { return plan_->budget > 0; }
  bool follows_repetition() const;
  bool has_one_visit() const;

  void visit_first(CaseRunner& runner);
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
  int visits_ = 0;
  std::size_t least_samples_ = 1;  // of a visit

  // In seconds.
  double visit_length_ = 0;     // of sampling
  double preparing_ = 0;        // the checks; under a budget, also the first opening
  double sampling_ = 0;         // with the later openings
  double in_slices_ = 0;        // without them
  double queued_ = 0;           // of that, waiting for a core
  double next_visit_cost_ = 0;  // a guess
};

}  // namespace paceline
