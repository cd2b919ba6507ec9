// A transfer study as the rows of BrookGPU's .pts files.
#pragma once

#include <string>
#include <vector>

#include "model/comparison.hpp"

namespace paceline {

// Throws UserError unless the records hold exactly one study: a row cannot name its back end.
std::string brook_report(const std::vector<Record>& records);

}  // namespace paceline
