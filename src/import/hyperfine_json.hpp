// Reads what `hyperfine --export-json` writes.
#pragma once

#include "formats/json.hpp"
#include "model/run.hpp"

namespace paceline {

bool is_hyperfine_json(const Json& file);

// A command that ever exited with an error has failed.
Run run_from_hyperfine_json(const Json& file);

}  // namespace paceline
