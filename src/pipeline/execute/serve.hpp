// `paceline serve`: carries out another paceline's job, and writes events. It never opens a
// store.
#pragma once

#include "request/context.hpp"

namespace paceline {

// The job's length, a line break and the job are on stdin, and events go to stdout. These two
// return false after an error, which is then the last event.
bool serve_link(Context& context);

// One task of a Slurm array, which measures its share of the cases.
bool serve_array_job(const fs::path& folder, Context& context);

}  // namespace paceline
