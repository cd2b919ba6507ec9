// The benchmarks of a Futhark program: one for each data set of each entry point.
#pragma once

#include "kinds/build_context.hpp"

namespace paceline {

// Reads the source, and needs no compiler.
void list_futhark(const Operand& operand, BuildContext& context, Listing& listing);

}  // namespace paceline
