// `paceline ab` and `paceline bisect`: paired verdicts on every machine, as one stored comparison.
#pragma once

#include "pipeline/record/resumption.hpp"

namespace paceline {

// If measuring ends early, these return what is known as a comparison that is not complete. The
// context's `ending` says why.
Comparison compare_sides(const Errand& errand, const std::string& save_name, Context& context);
Comparison resume_comparison(Unfinished unfinished, const std::string& save_name, Context& context);

// Each machine bisects by itself.
event::Bisected find_culprit(Errand errand, Context& context);

}  // namespace paceline
