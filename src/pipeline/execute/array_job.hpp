// Carries out an errand as a Slurm job array. The workdir must be on a file system that the nodes
// share.
#pragma once

#include "pipeline/execute/job.hpp"

namespace paceline {

// Submits the array, unless the errand's ticket has one already, and takes in what its jobs write.
// Ctrl-C cancels them. Gives `finished`, or under --detach perhaps `detached`.
Ending perform_in_array(const Errand& errand, const Address& address, Context& context,
                        const EventSink& events);

// Cancels the jobs of a run that is removed, and deletes their files. `request` is the stored one.
void abandon_arrays(const std::string& request, Context& context);

}  // namespace paceline
