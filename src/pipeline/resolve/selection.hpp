// From a request to the cases that it names, before asking which back ends work here.
#pragma once

#include "kinds/kind.hpp"

namespace paceline {

struct Selection {
  std::vector<Operand> operands;
  std::unique_ptr<const Listing> listing;
  std::vector<CaseGroup> groups;  // they point into the listing
};

// Builds what has to describe itself. Throws UserError for a request that names something unknown.
Selection select_cases(BuildContext& context);

}  // namespace paceline
