// Reads what `hyperfine --export-csv` writes.
#pragma once

#include <string_view>

#include "model/run.hpp"

namespace paceline {

bool is_hyperfine_csv(std::string_view text);

// The time is the median; the file has no samples.
Run run_from_hyperfine_csv(std::string_view text);

}  // namespace paceline
