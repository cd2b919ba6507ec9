// Measures a plan's pairs: checks both sides of each, then runs rounds until every pair is decided
// or the budget is spent.
#pragma once

#include "protocol/events.hpp"
#include "worker/platform.hpp"

namespace paceline {

void measure_pairs(const Plan& plan, const Platform& platform, const EventSink& events);

}  // namespace paceline
