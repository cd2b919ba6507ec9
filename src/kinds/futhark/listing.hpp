// The benchmarks of a Futhark program: one offer for each data set of each entry point.
#pragma once

#include "kinds/listing.hpp"
#include "pipeline/resolve/operands.hpp"

namespace paceline {

// Reads the source, and needs no compiler.
void offer_futhark(const Operand& operand, Workshop& workshop, Offers& offers);

}  // namespace paceline
