// The lines that show a comparison's intervals narrowing while it goes on.
#pragma once

#include <string>
#include <vector>

#include "model/comparison.hpp"
#include "output/tables/style.hpp"

namespace paceline {

// A line per case, open ones first, each narrower than the terminal and without a line break.
// If there are more than `most_lines` cases, the last line counts the rest.
std::vector<std::string> live_lines(const std::vector<CaseVerdict>& cases, double margin,
                                    Style style, std::size_t most_lines);

}  // namespace paceline
