// Builds the Futhark programs of one request, and finds out which back ends work here.
#pragma once

#include "kinds/futhark/source.hpp"
#include "kinds/kind.hpp"

namespace paceline {

// An implementation's `build`.
using SharedFutharkSource = std::shared_ptr<const FutharkSource>;

// A back end that does not work here is left out with a note. One that was asked for is tried even
// where it looks hopeless, and its cases fail.
void build_futhark_programs(std::span<CaseGroup* const> groups, BuildContext& context);

}  // namespace paceline
