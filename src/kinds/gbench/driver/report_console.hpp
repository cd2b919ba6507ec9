// Reads the table that Google Benchmark prints.
#pragma once

#include <string_view>

#include "model/run.hpp"

namespace paceline {

bool is_gbench_console(std::string_view text);
Run run_from_gbench_console(std::string_view text);

}  // namespace paceline
