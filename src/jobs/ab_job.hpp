// `paceline ab`: paired verdicts on two sides.
#pragma once

#include <functional>

#include "jobs/matchup.hpp"

namespace paceline {

struct Judging {
  std::optional<double> margin;  // a fraction
  std::string metric;
};

// Builds, measures and stores. After Ctrl-C, it returns what is known as a comparison that is not
// complete.
Comparison compare_sides(const Sides& sides, const Judging& judging, const std::string& save_name,
                         Context& context);

// The parts of that, for bisect and calibrate. Nothing is stored.
Comparison comparison_header(const Sides& sides, const Workload& base, const Workload& next,
                             const Matchup& matchup, Context& context);

using OnVerdict = std::function<void(const CaseVerdict&)>;
Comparison play_matchup(const Matchup& matchup, Comparison header, const std::string& activity,
                        Console& console, const OnVerdict& on_final = {});

}  // namespace paceline
