// What a history says about commits: links to them, and the command that searches a range.
#pragma once

#include "analysis/history.hpp"

namespace paceline {

// Without "-dirty". Empty unless the run's revision is a hash.
std::string commit_of(const Provenance& about);

// Empty unless the commit is known and the repository has an http or https address.
std::string commit_link(const Provenance& about);
std::string range_link(const HistoryStep& step);

// abc1234..def5678, or why there is no range.
std::string commit_range(const HistoryStep& step);

// With the operands and options of the step's own run. Empty unless it is a slow-down between two
// commits.
std::string bisect_line(const HistoryStep& step);

}  // namespace paceline
