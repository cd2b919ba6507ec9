// Applies --size and -p to a benchmark's own parameters.
#pragma once

#include "model/description.hpp"

namespace paceline {

struct ParamChoice {
  std::string size;
  Axes params;
};

// The values that a benchmark runs with. What it does not have of `choice` is ignored, and types
// that it lacks are dropped. Throws UserError for a value of the wrong kind.
Axes chosen_axes(const BenchmarkInfo& benchmark, const ParamChoice& choice);

// Every combination, with each alias replaced by the parameters that it sets.
std::vector<Params> expand_axes(const BenchmarkInfo& benchmark, const Axes& axes);

bool has_size(const BenchmarkInfo& benchmark, const std::string& size);

// Throws UserError if the size, a parameter or a type is one that none of the benchmarks has.
// `subject` names them in the message.
void check_choice(const std::vector<const BenchmarkInfo*>& benchmarks, const ParamChoice& choice,
                  const std::string& subject);

}  // namespace paceline
