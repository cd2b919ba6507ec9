// What --fail-on makes of a comparison of stored runs.
#pragma once

#include "commands/options.hpp"
#include "commands/outputs.hpp"

namespace paceline {

bool trips_gate(const Comparison& comparison, const VerdictOptions& options);

bool has_common_case(const Comparison& comparison);

// As `verdict_status`, but a gate that had nothing to judge throws UserError, and does not pass.
int gate_status(const std::vector<Record>& comparisons, const VerdictOptions& options,
                Console& console);

}  // namespace paceline
