// From a request to the cases that it names, before asking which back ends work here.
#pragma once

#include "kinds/listing.hpp"

namespace paceline {

struct SelectedCase {
  CaseId id;
  std::size_t offer;
  std::size_t way;
};

struct Selection {
  Offers offers;
  std::vector<SelectedCase> cases;  // those of one program follow each other

  const Offer& offer_of(const SelectedCase& each) const { return offers.benchmarks[each.offer]; }
  const Way& way_of(const SelectedCase& each) const { return offer_of(each).ways[each.way]; }
};

// Builds what has to describe itself. Throws UserError for a request that names something unknown.
Selection select_cases(Workshop& workshop);

// Whether the user named this back end, with -b or in a case's name.
bool is_asked_for(const Request& request, const Offer& offer, const Column& column);

}  // namespace paceline
