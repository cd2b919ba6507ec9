// Compares two runs of a case by their best processes. Other work on a machine only ever adds time,
// and can double a whole run's median, while the least disturbed process stays within some percent.
#pragma once

#include <optional>

#include "model/result.hpp"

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

}  // namespace paceline
