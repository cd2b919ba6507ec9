// The list of stored runs that `paceline runs` prints.
#pragma once

#include <string>
#include <vector>

#include "model/run_entry.hpp"
#include "output/exports/output.hpp"

namespace paceline {

std::string render_runs(const std::vector<RunEntry>& entries, Format format, Style style);

}  // namespace paceline
