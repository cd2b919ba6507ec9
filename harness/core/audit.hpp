// Checks the checker: spoils a verified answer on the device, and expects the check to notice.
#pragma once

#include "core/arrays.hpp"

namespace paceline::detail {

// Gives the number of spoilings, all of which were caught, or throws with the first that was not.
// The arrays hold the right answer before and after.
long audit_outputs(Arrays& arrays);

}  // namespace paceline::detail
