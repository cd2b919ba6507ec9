// Measures a plan's tasks in passes, each in several processes, until its median is steady or its
// share of the budget is spent. A task's result is reported again as it grows.
#include <algorithm>
#include <set>

#include "drivers/driver.hpp"
#include "worker/budget_watch.hpp"
#include "worker/measure.hpp"
#include "worker/platform.hpp"
#include "worker/sampled_case.hpp"

namespace paceline {
namespace {

constexpr double default_seconds_per_task = 1;
constexpr double default_seconds_in_all = 30;
constexpr double least_default_seconds = 0.1;
constexpr double most_default_seconds = 3;

double share_of_each(const Plan& plan) {
  const auto tasks = static_cast<double>(plan.tasks.size());
  if (plan.budget > 0) return measuring_budget(plan) / tasks;
  return std::clamp(default_seconds_in_all / tasks, least_default_seconds,
                    default_seconds_per_task);
}

// Each pass gives every open case one trial, so that a case's samples are spread over the whole
// run.
class Passes {
 public:
  Passes(const Plan& plan, const Platform& platform, const EventSink& events)
      : plan_(&plan),
        platform_(&platform),
        events_(&events),
        share_(share_of_each(plan)),
        left_(share_ * static_cast<double>(plan.tasks.size())),
        watch_(plan, platform, events),
        mover_(platform) {}

  void run() {
    pass_first();
    while (!open_.empty()) pass_again();
  }

 private:
  void pass_first() {
    CaseRunner runner(*plan_, *platform_);
    const auto tasks = static_cast<double>(plan_->tasks.size());
    double owed = 0;
    for (const Task& task : plan_->tasks) {
      SampledCase each(*plan_, *platform_, task, share_);
      run_trial(each, runner);
      owed += each.owed_time();
      watch_.expect((watch_.spent() + owed) * tasks / static_cast<double>(index_of(each) + 1));
      if (each.wants_trial()) {
        open_.push_back(std::move(each));
      } else {
        left_ -= each.spent();
      }
    }
  }

  void pass_again() {
    CaseRunner runner(*plan_, *platform_);
    std::set<std::size_t> moved;
    std::vector<SampledCase> still_open;
    std::size_t sharing = open_.size();
    for (SampledCase& each : open_) {
      if (each.wants_trial() && has_time_for(each, sharing)) {
        if (moved.insert(each.task().program).second) move_executable(each.task());
        run_trial(each, runner);
        still_open.push_back(std::move(each));
        continue;
      }
      if (each.wants_trial()) (*events_)(event::Measured{index_of(each), each.report(false)});
      left_ -= each.spent();
      --sharing;
    }
    open_ = std::move(still_open);
  }

  // What a closed case has left over goes to the open ones in equal parts.
  bool has_time_for(const SampledCase& each, std::size_t sharing) const {
    if (each.is_owed_trial()) return true;
    const double cost = each.next_trial_cost();
    const double part = left_ / static_cast<double>(sharing);
    if (plan_->budget <= 0)
      return each.spent() + cost <= std::clamp(part, share_, most_default_seconds);
    return each.spent() + cost <= part && watch_.spent() + cost <= measuring_budget(*plan_);
  }

  void move_executable(const Task& task) {
    const Program& program = plan_->programs.at(task.program);
    if (!driver_of(program).runs_any_command) mover_.move({executable_path(program)});
  }

  // A run that is interrupted keeps what has been reported.
  void run_trial(SampledCase& each, CaseRunner& runner) {
    (*events_)(event::Started{index_of(each)});
    each.run_trial(runner);
    if (each.is_due_report())
      (*events_)(event::Measured{index_of(each), each.report(each.wants_trial())});
  }

  std::size_t index_of(const SampledCase& each) const { return &each.task() - plan_->tasks.data(); }

  const Plan* plan_;
  const Platform* platform_;
  const EventSink* events_;
  double share_;  // seconds
  double left_;   // seconds, for the open cases together, with what they have spent
  BudgetWatch watch_;
  MemoryMover mover_;
  std::vector<SampledCase> open_;
};

}  // namespace

void measure_tasks(const Plan& plan, const Platform& platform, const EventSink& events) {
  if (!plan.tasks.empty()) Passes(plan, platform, events).run();
}

}  // namespace paceline
