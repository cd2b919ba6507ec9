// Cuts a series into pieces of constant level.
#pragma once

#include <span>
#include <vector>

namespace paceline {

// The starts of all pieces but the first, for the least sum of squared errors plus `penalty` for
// each cut. This is PELT's optimum (Killick, Fearnhead and Eckley, 2012). It is found with the
// functional pruning of Maidstone and others (2017), which stays near linear time without any cut.
std::vector<std::size_t> optimal_cuts(std::span<const double> values, double penalty);

}  // namespace paceline
