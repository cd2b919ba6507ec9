#include "jobs/listing_watch.hpp"

#include <fmt/format.h>

#include <cmath>

#include "drivers/session.hpp"
#include "model/budget.hpp"
#include "process/alarm.hpp"
#include "process/spawn.hpp"

namespace paceline {

void ListingWatch::time(double budget, const std::function<void()>& listing) {
  if (budget <= 0) {
    listing();
    return;
  }
  const Clock::time_point start = Clock::now();
  const Alarm alarm =
      set_real_alarm(budget_limit(budget) - spent_, [this, budget] { announce(budget, "longer"); });
  try {
    listing();
  } catch (const CaseEnded&) {
    spent_ += seconds_since(start);
    throw;
  }
  spent_ += seconds_since(start);
}

void ListingWatch::expect(double budget, double seconds) {
  if (spent_ + seconds > budget_limit(budget))
    announce(budget, fmt::format("about {:.0f} s", std::ceil(spent_ + seconds)));
}

void ListingWatch::announce(double budget, const std::string& forecast) {
  if (has_announced_.exchange(true)) return;
  console_->warn(fmt::format(
      "--budget {:.3g} cannot be kept: calling the programs to list their cases takes {}", budget,
      forecast));
}

}  // namespace paceline
