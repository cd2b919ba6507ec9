// Rare slow calls in two stored runs of a case, which move its mean and leave its median alone.
#pragma once

#include "model/result.hpp"

namespace paceline {

struct SlowCalls {
  double base_mean = no_value;  // in that side's unit
  double next_mean = no_value;
  double excess = 1;  // the ratio of the mean costs over that of the medians
  // The chance that slow calls which are as frequent on both sides fall this unevenly. It is 1 if
  // the new side's came in a burst, and may be the machine's.
  double chance = 1;
};

// Both must have samples, and a value above zero.
SlowCalls compare_slow_calls(const Metric& base, const Metric& next, Better better);

}  // namespace paceline
