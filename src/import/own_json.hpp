// Reads files in paceline's own JSON.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/json.hpp"
#include "model/comparison.hpp"

namespace paceline {

// A run, a comparison, or an array of them.
bool is_own_json(const Json& file);
std::vector<Record> records_from_own_json(const Json& file);

// Whether the text opens as this version writes a run, so that it can be read case by case.
bool opens_as_own_run(std::string_view text);
Run run_from_own_text(std::string_view text, const std::string& origin);

}  // namespace paceline
