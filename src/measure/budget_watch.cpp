#include "measure/budget_watch.hpp"

#include <fmt/format.h>

#include <cmath>

namespace paceline {

BudgetWatch::BudgetWatch(const Plan& plan, const World& world, Listener& listener)
    : plan_(&plan),
      world_(&world),
      listener_(&listener),
      start_(world.now()),
      limit_(budget_limit(plan.budget) - plan.listing_seconds),
      is_silent_(plan.budget <= 0 || !plan.announces_overrun) {
  // A listing that was past the limit has said so itself.
  if (!is_silent_ && limit_ > 0) alarm_ = world.set_alarm(limit_, [this] { announce("longer"); });
}

void BudgetWatch::expect(double seconds) {
  if (seconds > limit_)
    announce(fmt::format("about {:.0f} s", std::ceil(plan_->listing_seconds + seconds)));
}

void BudgetWatch::announce(const std::string& forecast) {
  if (is_silent_.exchange(true)) return;
  listener_->on_warning(fmt::format(
      "--budget {:.3g} cannot be kept: starting, checking and timing every case takes {}",
      plan_->budget, forecast));
}

}  // namespace paceline
