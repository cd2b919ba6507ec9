// The writers of records for other programs to read, which `render` chooses from.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/comparison.hpp"

namespace paceline {

// As a field of CSV (RFC 4180) that a spreadsheet takes for no formula.
std::string csv_text(std::string_view text);

// Comparisons give a row per case in both forms. Several records get a first column that tells
// them apart; they must all be runs or all be comparisons.
std::string wide_csv(const std::vector<Record>& records);
std::string long_csv(const std::vector<Record>& records);

// Each sample is a repetition. Throws UserError unless exactly one of the records is a run.
std::string gbench_report(const std::vector<Record>& records);

// Throws UserError unless the records hold exactly one study: a row cannot name its back end.
std::string brook_report(const std::vector<Record>& records);

}  // namespace paceline
