// Has each machine's errand carried out where --on says, all at the same time.
#pragma once

#include "pipeline/execute/job.hpp"

namespace paceline {

struct Assignment {
  Address address;
  Errand errand;
  EventSink events;  // no two of them are called at once
  Ending ending = Ending::finished;
};

// Sets each assignment's ending, and the context's. A machine that cannot be reached stops all
// before they start. Later, an error is thrown only if it has stopped every machine.
void dispatch_errands(std::vector<Assignment>& assignments, Context& context);

// For work that is not stored, on one machine. It finishes, or throws.
void dispatch_to_one(Errand errand, const EventSink& events, Context& context);

// `paceline clean`. `place` is as in an Errand. Returns the bytes that it freed.
std::uintmax_t clean_everywhere(const Request& request, const std::string& place, Context& context);

// For `Errand::ticket`.
std::string new_ticket();

}  // namespace paceline
