// What differs between two runs apart from the code, and may explain a change.
#pragma once

#include "analysis/matching.hpp"
#include "model/text.hpp"

namespace paceline {

// One warning for each difference, and for each run that is incomplete.
Strings differing_circumstances(const Provenance& base, const Provenance& next,
                                const Matching& matching);

}  // namespace paceline
