// Reads the CSV that Google Benchmark writes, with or without its lines of context.
#pragma once

#include <string_view>

#include "model/run.hpp"

namespace paceline {

bool is_gbench_csv(std::string_view text);
Run run_from_gbench_csv(std::string_view text);

}  // namespace paceline
