// Reads what the programs of UniBench and PolyBench/GPU print.
#pragma once

#include <string_view>

#include "model/run.hpp"

namespace paceline {

bool is_unibench(std::string_view text);

// Each program gives the variants `cpu` and `gpu`; the latter is wrong if outputs did not match.
Run run_from_unibench(std::string_view text);

}  // namespace paceline
