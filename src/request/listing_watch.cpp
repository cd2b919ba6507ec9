#include "request/listing_watch.hpp"

#include "drivers/session.hpp"
#include "process/alarm.hpp"
#include "process/spawn.hpp"
#include "protocol/budget.hpp"

namespace paceline {

void ListingWatch::time(double budget, const std::function<void()>& listing) {
  if (budget <= 0) {
    listing();
    return;
  }
  const Clock::time_point start = Clock::now();
  const Alarm alarm =
      set_real_alarm(budget_limit(budget) - spent_, [this, budget] { warning_.give(budget); });
  try {
    listing();
  } catch (const CaseEnded&) {
    spent_ += seconds_since(start);
    throw;
  }
  spent_ += seconds_since(start);
}

void ListingWatch::expect(double budget, double seconds) {
  if (spent_ + seconds > budget_limit(budget)) warning_.give(budget, spent_ + seconds);
}

}  // namespace paceline
