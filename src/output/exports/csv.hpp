// Runs and comparisons as CSV (RFC 4180), in which a spreadsheet takes no text for a formula.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/comparison.hpp"

namespace paceline {

std::string csv_text(std::string_view text);

// Comparisons give a row per case in both forms. Several records get a first column that tells
// them apart; they must all be runs or all be comparisons.
std::string wide_csv(const std::vector<Record>& records);
std::string long_csv(const std::vector<Record>& records);

}  // namespace paceline
