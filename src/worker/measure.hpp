// Measures a plan: its tasks for `run`, and its pairs for comparisons.
#pragma once

#include "protocol/events.hpp"
#include "worker/platform.hpp"

namespace paceline {

void measure_tasks(const Plan& plan, const Platform& platform, const EventSink& events);
void measure_pairs(const Plan& plan, const Platform& platform, const EventSink& events);

}  // namespace paceline
