// Carries out a job as a Slurm job array. The workdir must be on a file system that the nodes
// share.
#pragma once

#include "pipeline/execute/ending.hpp"
#include "request/context.hpp"
#include "request/job.hpp"

namespace paceline {

// Submits the array, unless the job has one already, and takes in what its tasks write.
// Ctrl-C cancels them. Gives `finished`, or under --detach perhaps `detached`.
Ending perform_in_array(const Job& job, const Address& address, Context& context,
                        const EventSink& events);

// Cancels the jobs of a run that is removed, and deletes their files. `request` is the stored one.
void abandon_arrays(const std::string& request, Context& context);

}  // namespace paceline
