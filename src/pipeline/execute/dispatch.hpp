// Has each machine's job carried out where --on says, all at the same time.
#pragma once

#include "pipeline/execute/ending.hpp"
#include "request/context.hpp"
#include "request/job.hpp"

namespace paceline {

struct Assignment {
  Address address;
  Job job;
  EventSink events;  // no two of them are called at once
};

// How each ended. A machine that cannot be reached stops all before they start. Later, an error is
// thrown only if it has stopped every machine.
std::vector<Ending> dispatch_jobs(const std::vector<Assignment>& assignments, Context& context);

// For work that is not stored, on each machine in turn. It finishes, or throws.
void dispatch_unstored(Job job, const EventSink& events, Context& context);

// `paceline clean`. Returns the bytes that it freed.
std::uintmax_t clean_everywhere(const Request& request, Context& context);

}  // namespace paceline
