// `paceline run`: measures a request's cases, and stores each as it finishes.
#pragma once

#include "pipeline/record/resumption.hpp"

namespace paceline {

// Sees a run that is complete before it is stored as such, and may change its header.
using Review = std::function<void(Run&)>;

// If measuring ends early, these return what is known as a run that is not complete. The context's
// `ending` says why.
Run measure_errand(const Errand& errand, const std::string& save_name, Context& context,
                   const Review& review = {});

// Measures what a stored run lacks.
Run resume_run(Unfinished unfinished, const std::string& save_name, Context& context,
               const Review& review);

// What `run` does without operands: about a minute, builds included.
Strings tour_whats();

}  // namespace paceline
