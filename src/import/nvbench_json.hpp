// Reads nvbench's JSON, of version 1 and of 2021.
#pragma once

#include "formats/json.hpp"
#include "model/run.hpp"

namespace paceline {

bool is_nvbench_json(const Json& file);

// A case for each state, with its axes and `Device` as parameters. The times are means.
Run run_from_nvbench_json(const Json& file);

}  // namespace paceline
