// A fixed piece of work, whose time tells how fast a core is at the moment.
#pragma once

namespace paceline {

// Takes about a millisecond. The time grows as the clock slows, and doubles while the core's SMT
// sibling is busy, as with another guest on the same host. A reading is reused for 20 ms.
double reference_loop_seconds();

}  // namespace paceline
