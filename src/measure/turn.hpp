// Two commands that measured on one machine at once would spoil each other's times.
#pragma once

#include "model/listener.hpp"
#include "process/descriptor.hpp"

namespace paceline {

// The turn lasts while the descriptor is open. Inside a Slurm allocation, Slurm decides who runs.
Descriptor wait_for_turn(Listener& listener);

}  // namespace paceline
