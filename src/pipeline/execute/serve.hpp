// `paceline serve`: carries out another paceline's errand, and writes events. It never opens a
// store.
#pragma once

#include "request/request.hpp"

namespace paceline {

// The errand's length, a line break and the errand are on stdin, and events go to stdout. These two
// return false after an error, which is then the last event.
bool serve_link(Context& context);

// One job of a Slurm array, which measures its share of the cases.
bool serve_array_job(const fs::path& folder, Context& context);

}  // namespace paceline
