// Reads the JSON of LLVM's test runner, `lit -o`.
#pragma once

#include "formats/json.hpp"
#include "model/run.hpp"

namespace paceline {

bool is_lit_json(const Json& file);
Run run_from_lit_json(const Json& file);

}  // namespace paceline
