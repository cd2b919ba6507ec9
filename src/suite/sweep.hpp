// Parameter values as users type them (1000,4k or 1Ki..16Mi:x4 or 4..64:4 or f32), and how --size
// and -p apply them to a benchmark.
#pragma once

#include <string>
#include <vector>

#include "model/description.hpp"

namespace paceline {

inline constexpr std::size_t most_cases = 1'000'000;

// Numbers, with k, M, G, T (decimal) or Ki, Mi, Gi, Ti (binary), become numbers; other words stay
// text. Repeated values count once. A malformed range, or one past `most_cases`, is a UserError
// that starts with `name`.
Values parse_sweep(const std::string& name, const std::string& text);

// Each setting is NAME=SWEEP. A name that comes again adds its values.
Axes parse_axes(const Strings& settings);

// Every combination, the last name varying fastest. More than `most_cases` is a UserError.
std::vector<Params> combinations(const Axes& axes);

// How many combinations there are, without making them.
double count_combinations(const Axes& axes);

// Throws if `count` is past `most_cases`.
void check_case_count(double count);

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
