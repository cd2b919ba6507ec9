// Step changes in a case's history; docs/history.md has the method.
#pragma once

#include <span>
#include <vector>

namespace paceline {

// Cuts a series into pieces of constant level.
// The starts of all pieces but the first, for the least sum of squared errors plus `penalty` for
// each cut. This is PELT's optimum (Killick, Fearnhead and Eckley, 2012). It is found with the
// functional pruning of Maidstone and others (2017), which stays near linear time without any cut.
std::vector<std::size_t> optimal_cuts(std::span<const double> values, double penalty);

// At most this share of series without a step get one, if their values are exchangeable.
inline constexpr double step_false_alarm_rate = 0.05;

struct Step {
  std::size_t at = 0;  // the first value of the new level
  double before = 0;   // the median of each level
  double after = 0;
};

// A change of less than `margin`, as a share of the smaller level, is none. Values must be finite.
std::vector<Step> find_steps(std::span<const double> values, double margin);

// An upper bound on the chance that the two groups lie this far apart, in either direction, if they
// come from one distribution. It is exact for groups that do not overlap.
double rank_test(std::span<const double> first, std::span<const double> second);

}  // namespace paceline
