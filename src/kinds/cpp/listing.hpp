// The benchmarks of source files: the built-in ones, and users' own.
#pragma once

#include "kinds/listing.hpp"
#include "pipeline/resolve/operands.hpp"

namespace paceline {

void offer_built_ins(const Operand& operand, Offers& offers);

// A file describes itself, so each is built for one back end here; all of them together.
void offer_sources(const std::vector<Operand>& operands, Workshop& workshop, Offers& offers);

}  // namespace paceline
