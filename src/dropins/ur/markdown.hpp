// The benchmark_results.md of `paceline ur`, which workflows post as a comment.
#pragma once

#include <string>
#include <vector>

#include "model/comparison.hpp"

namespace paceline {

// Summary, results and each case's command. Unless `is_full`, it keeps to what a comment may hold:
// the commands go first, then the results, then the summary's last lines.
std::string ur_markdown(const std::vector<Record>& runs, const std::vector<Record>& comparisons,
                        bool is_full);

}  // namespace paceline
