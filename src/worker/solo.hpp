// Measures a plan's tasks in passes, each in several processes, until its median is steady or its
// share of the budget is spent. A task's result is reported again as it grows.
#pragma once

#include "protocol/events.hpp"
#include "worker/platform.hpp"

namespace paceline {

void measure_tasks(const Plan& plan, const Platform& platform, const EventSink& events);

}  // namespace paceline
