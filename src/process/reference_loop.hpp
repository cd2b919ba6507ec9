// A fixed piece of work, whose time tells how fast a core is at the moment.
#pragma once

namespace paceline {

// About a millisecond. It grows as the clock slows, and doubles while the core's twin is busy, as
// with another guest of a virtual machine's host. A reading serves for the next 20 ms.
double reference_loop_seconds();

}  // namespace paceline
