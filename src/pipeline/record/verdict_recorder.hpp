// Paired verdicts on every machine, as one stored comparison.
#pragma once

#include "pipeline/record/recording.hpp"

namespace paceline {

Recording new_comparison(const Job& job, const std::string& save_name, Context& context);

// Measures the cases that are not decided yet.
Recorded<Comparison> record_comparison(Recording recording);

// Each machine bisects by itself.
Recorded<event::Bisected> record_bisection(Job job, Context& context);

}  // namespace paceline
