#include "worker/budget_watch.hpp"

namespace paceline {

BudgetWatch::BudgetWatch(const Plan& plan, const Platform& platform, const EventSink& events)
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

void BudgetWatch::expect(double seconds) {
  if (may_warn() && seconds > limit_)
    warning_.give(plan_->budget, plan_->listing_seconds + seconds);
}

}  // namespace paceline
