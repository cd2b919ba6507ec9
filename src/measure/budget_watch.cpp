#include "measure/budget_watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace paceline {

BudgetWatch::BudgetWatch(const Plan& plan, const World& world, Listener& listener)
    : plan_(&plan),
      world_(&world),
      listener_(&listener),
      start_(world.now()),
      limit_(plan.budget > 0 ? plan.budget + std::max(plan.budget / 10, 1.0) : HUGE_VAL),
      is_silent_(plan.budget <= 0 || !plan.announces_overrun) {
  if (!is_silent_) alarm_ = world.set_alarm(limit_, [this] { announce("longer"); });
}

void BudgetWatch::expect(double seconds) {
  if (seconds > limit_) announce(fmt::format("about {:.0f} s", std::ceil(seconds)));
}

void BudgetWatch::announce(const std::string& forecast) {
  if (is_silent_.exchange(true)) return;
  listener_->on_warning(fmt::format(
      "--budget {:.3g} cannot be kept: starting, checking and timing every case takes {}",
      plan_->budget, forecast));
}

}  // namespace paceline
