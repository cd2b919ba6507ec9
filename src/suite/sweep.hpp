// Parameter values as users type them: 1000,4k  1Ki..16Mi:x4  4..64:4  f32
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

}  // namespace paceline
