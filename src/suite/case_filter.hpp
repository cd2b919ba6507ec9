// --filter and --exclude.
#pragma once

#include <vector>

#include "model/case_id.hpp"
#include "model/text.hpp"

namespace paceline {

// Throws UserError for a pattern that is neither a valid expression nor one of the names.
//
// A pattern that is exactly a case's name, its name without the back end, or its benchmark's name,
// stands for just that. Any other is a regular expression to look for in those names.
std::vector<bool> passes_filters(const std::vector<CaseId>& cases, const Strings& filters,
                                 const Strings& excludes);

}  // namespace paceline
