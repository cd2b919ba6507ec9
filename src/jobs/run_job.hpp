// `paceline run`: measures a request's cases, and stores each as it finishes.
#pragma once

#include "jobs/request.hpp"

namespace paceline {

// After Ctrl-C, these return what is known, as a run that is not complete.
Run measure_run(const Request& request, const std::string& save_name, Context& context);

// Measures what a stored run lacks. Without `reference` it is the newest unfinished run; if the
// request has operands, the newest one with that request. The request's limits replace the stored
// ones where it sets any.
Run resume_run(const std::string& reference, const Request& request, const std::string& save_name,
               Context& context);

// What `run` does without operands: about a minute, builds included.
Strings tour_whats();

}  // namespace paceline
