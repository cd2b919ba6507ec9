// Carries out a plan on this machine, through paceline-worker.
#pragma once

#include "model/listener.hpp"
#include "model/plan.hpp"

namespace paceline {

// Throws if the worker itself dies; a failing case is only an event.
void measure_locally(const Plan& plan, Listener& listener);

}  // namespace paceline
