// Warns once, as soon as it is clear that measuring will outlast --budget.
#pragma once

#include "model/overrun_warning.hpp"
#include "protocol/budget.hpp"
#include "protocol/events.hpp"
#include "worker/platform.hpp"

namespace paceline {

class BudgetWatch {
 public:
  // The time counts from here.
  BudgetWatch(const Plan& plan, const Platform& platform, const EventSink& events)
      : plan_(&plan),
        platform_(&platform),
        start_(platform.now()),
        limit_(budget_limit(plan.budget) - plan.listing_seconds),
        warning_("starting, checking and timing every case",
                 [&events](const std::string& text) { events(event::Warning{text}); }) {
    // A listing that was past the limit has said so itself.
    if (may_warn() && limit_ > 0)
      alarm_ = platform.set_alarm(limit_, [this] { warning_.give(plan_->budget); });
  }

  double spent() const { return platform_->now() - start_; }

  // Whether that many more seconds stay within the budget.
  bool has_room_for(double seconds) const { return spent() + seconds <= limit_; }

  // The work that cannot be left out will take about this long in all.
  void expect(double seconds) {
    if (may_warn() && seconds > limit_)
      warning_.give(plan_->budget, plan_->listing_seconds + seconds);
  }

 private:
  bool may_warn() const { return plan_->budget > 0 && plan_->announces_overrun; }

  const Plan* plan_;
  const Platform* platform_;
  double start_;
  double limit_;
  OverrunWarning warning_;
  Alarm alarm_;  // for a single call that outlasts the limit; last, so that it ends first
};

}  // namespace paceline
