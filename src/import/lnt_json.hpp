// Reads LNT reports of versions 1 and 2.
#pragma once

#include "formats/json.hpp"
#include "model/run.hpp"

namespace paceline {

bool is_lnt_json(const Json& file);
Run run_from_lnt_json(const Json& file);

}  // namespace paceline
