// Which cases --sanitize reaches.
#pragma once

#include "kinds/listing.hpp"
#include "toolchains/backends.hpp"

namespace paceline {

// Why no sanitizer would see the program's work, wherever it ran.
Unavailable lack_of_sanitizer(const Way& way);

// The same, where compute-sanitizer is missing.
Unavailable lack_without_compute_sanitizer(const Way& way);

// Whether the user named the back end or the program, so that leaving it out would hide something.
bool is_named_for_sanitizing(const Request& request, const Offer& offer, const Way& way);

}  // namespace paceline
