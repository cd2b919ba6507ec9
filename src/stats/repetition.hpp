// The Unified Runtime runner's rule for how often a command is called.
#pragma once

#include <vector>

namespace paceline {

// Rounds of `calls` calls of a command, until their standard deviation is at most `spread` of their
// mean.
struct Repetition {
  int calls = 0;  // 0: no such rule
  int most_rounds = 1;
  double spread = 0;

  bool operator==(const Repetition&) const = default;
};

// `values` are those of all the calls so far.
bool needs_another_call(const Repetition& rule, const std::vector<double>& values);

}  // namespace paceline
