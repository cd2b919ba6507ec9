// Works out which rows are aggregates, and which are repetitions of one benchmark, in the formats
// that do not say: CSV, the console's table, and JSON before version 1.5.
#pragma once

#include <deque>

#include "kinds/gbench/driver/row.hpp"

namespace paceline {

// Sets `aggregate` and `instance` where they are not set.
void explain_gbench_rows(std::deque<GbenchRow>& rows);

}  // namespace paceline
