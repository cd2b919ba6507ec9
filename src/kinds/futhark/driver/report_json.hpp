// Reads what `futhark bench --json` writes.
#pragma once

#include <string>
#include <vector>

#include "formats/json.hpp"
#include "model/run.hpp"

namespace paceline {

// A result for each data set, sorted by benchmark and parameters; none for `{}`. The metrics are
// `time`, with every run as a sample, and `memory:SPACE` in bytes. The file names no back end.
std::vector<Result> read_futhark_json(const std::string& text, const std::string& origin,
                                      const std::string& backend);

bool is_futhark_json(const Json& file);
Run run_from_futhark_json(const Json& file);

}  // namespace paceline
