// Carries out an errand as a Slurm job array. The workdir must be on a file system that the nodes
// share.
#pragma once

#include "jobs/errand.hpp"

namespace paceline {

// Submits the array, unless the errand's ticket has one already, and takes in what its jobs write.
// Ctrl-C cancels them. Gives `finished`, or under --detach perhaps `detached`.
Ending perform_in_array(const Errand& errand, const Address& address, Context& context,
                        Listener& listener);

}  // namespace paceline
