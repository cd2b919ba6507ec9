// How much of the difference between two stored runs of a case may be the machine's doing. Each
// function gives a factor of at least 1, by which the slower side may have been slowed.
#pragma once

#include "analysis/matching.hpp"

namespace paceline {

// Of code that keeps a core busy, the time beyond its CPU time may be a wait for that core.
double waiting_factor(const Repetitions& quicker, const Repetitions& slower);

// How much slower the fixed reference loop ran. It is 1 for runs on different processors, which are
// meant to differ.
double slow_core_factor(const Repetitions& quicker, const Repetitions& slower);

}  // namespace paceline
