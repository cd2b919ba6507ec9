// Reads the JSON of LLVM's test runner, `lit -o`.
#pragma once

#include "formats/json.hpp"
#include "model/run.hpp"

namespace paceline {

bool is_lit_json(const Json& file);
Run run_from_lit_json(const Json& file);

// For a file that starts as lit writes it: read test by test, without the whole tree in memory.
bool opens_as_lit_json(std::string_view text);
Run run_from_lit_text(std::string_view text, const std::string& origin);

}  // namespace paceline
