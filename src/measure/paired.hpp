// Measures a plan's pairs: checks both sides of each, then plays rounds until every pair is decided
// or the budget is spent.
#pragma once

#include "measure/world.hpp"
#include "model/listener.hpp"

namespace paceline {

void measure_pairs(const Plan& plan, const World& world, Listener& listener);

}  // namespace paceline
