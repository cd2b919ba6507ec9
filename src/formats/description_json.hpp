// Reads a benchmark program's answer to `describe`.
#pragma once

#include "formats/json.hpp"
#include "model/description.hpp"

namespace paceline {

Description description_from_json(const Json& json);

}  // namespace paceline
