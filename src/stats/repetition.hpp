// The Unified Runtime runner's rule for how often a command is called.
#pragma once

#include <vector>

#include "protocol/plan.hpp"

namespace paceline {

// Given the values of all calls so far.
bool needs_another_call(const Repetition& rule, const std::vector<double>& values);

}  // namespace paceline
