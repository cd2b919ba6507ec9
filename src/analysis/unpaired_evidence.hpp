// What two stored runs of a case show besides their medians: the parts of `compare_runs`.
#pragma once

#include <optional>

#include "analysis/matching.hpp"
#include "model/result.hpp"
#include "model/text.hpp"

namespace paceline {

// The best of the processes' medians. Empty unless there are several, all above zero.
std::optional<double> best_process(const Metric& metric, Better better);

// Ratios are new cost over base cost. "The slower side" is the one whose best process is worse.
struct ProcessComparison {
  double base = no_value;  // the best process's median, in the new side's unit
  double next = no_value;
  double ratio = 1;  // of those two
  double low = 1;    // the same, if the base's best were only its quartile
  double high = 1;   // or if the new side's were
  double median_ratio = 1;
  double disturbance = 1;   // a run's upper quartile over its best; the larger of the two
  double sure_change = 1;   // the ratio or its inverse, or that of the best samples if it is less
  bool is_apart = false;    // the slower side's best is worse than all of the other's
  double chance = 1;        // of so many better processes on the other side, if the sides are alike
  double least_chance = 1;  // the lowest `chance` that so few processes can give
};

// `factor` brings the base to the new side's unit. Empty unless both have a best process.
std::optional<ProcessComparison> compare_processes(const Metric& base, const Metric& next,
                                                   Better better, double factor);

// Rare slow calls move a case's mean, and leave its median alone.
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

// These two give a factor of at least 1, by which the machine may have slowed the slower side.
// Of code that keeps a core busy, the time beyond its CPU time may be a wait for that core.
double waiting_factor(const Repetitions& quicker, const Repetitions& slower);

// How much slower the fixed reference loop ran. It is 1 for runs on different processors, which are
// meant to differ.
double slow_core_factor(const Repetitions& quicker, const Repetitions& slower);

// One warning for each difference apart from the code, and for each run that is incomplete.
Strings differing_circumstances(const Provenance& base, const Provenance& next,
                                const Matching& matching);

}  // namespace paceline
