// Pairs the cases of two sides, on everything that the sides do not differ in.
#pragma once

#include "pipeline/prepare/workload.hpp"
#include "request/job.hpp"
#include "request/sides.hpp"

namespace paceline {

struct Pairing {
  Plan plan;
  std::vector<CaseVerdict> settled;  // without measuring: failed, added or removed
  Strings warnings;
};

// Without `margin`, each case has its manifest's, or the default.
Pairing pair_sides(const Sides& sides, const Workload& base, const Workload& next,
                   std::optional<double> margin, Context& context);

Comparison comparison_header(const Sides& sides, const Workload& base, const Workload& next,
                             const Pairing& pairing, Context& context);

}  // namespace paceline
