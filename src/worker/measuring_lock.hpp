// A command that measured or built beside a measurement would spoil its times.
#pragma once

#include "process/descriptor.hpp"
#include "protocol/events.hpp"

namespace paceline {

// The turn lasts while the descriptor is open. The programs that are started from now on share it.
Descriptor lock_for_measuring(const EventSink& events);

}  // namespace paceline
