// How strictly --budget is meant, and how listing and measuring share it.
#pragma once

#include <algorithm>
#include <cmath>

#include "protocol/plan.hpp"

namespace paceline {

// A budget counts as kept within a tenth or a second. Infinite for no budget.
inline double budget_limit(double budget) {
  return budget > 0 ? budget + std::max(budget / 10, 1.0) : HUGE_VAL;
}

// What listing the cases has left of the plan's budget, but at least half of it.
inline double measuring_budget(const Plan& plan) {
  return std::max(plan.budget - plan.listing_seconds, plan.budget / 2);
}

}  // namespace paceline
