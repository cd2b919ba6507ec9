#include "worker/budget_watch.hpp"

namespace paceline {

BudgetWatch::BudgetWatch(const Plan& plan, const World& world, const EventSink& events)
    : plan_(&plan),
      world_(&world),
      start_(world.now()),
      limit_(budget_limit(plan.budget) - plan.listing_seconds),
      warning_("starting, checking and timing every case",
               [&events](const std::string& text) { events(event::Warning{text}); }) {
  // A listing that was past the limit has said so itself.
  if (may_warn() && limit_ > 0)
    alarm_ = world.set_alarm(limit_, [this] { warning_.give(plan_->budget); });
}

void BudgetWatch::expect(double seconds) {
  if (may_warn() && seconds > limit_)
    warning_.give(plan_->budget, plan_->listing_seconds + seconds);
}

}  // namespace paceline
