// Applies -b, -p, --size, --threads and --cache to the benchmarks on offer.
#pragma once

#include "pipeline/resolve/operands.hpp"
#include "pipeline/resolve/selection.hpp"
#include "suite/parameters.hpp"

namespace paceline {

class CaseExpansion {
 public:
  // Throws UserError for what is wrong whatever the benchmarks turn out to be.
  CaseExpansion(const Request& request, const std::vector<Operand>& operands);

  // Each case once. Throws UserError for a choice that fits no benchmark, or too many cases.
  std::vector<SelectedCase> cases_of(const Offers& offers, Console& console) const;

 private:
  ParamChoice choice_for(const Offer& offer) const;
  bool takes(const Offer& offer, const Way& way) const;
  Axes run_axes(const Offer& offer, const Way& way) const;
  void check_against(const Offers& offers) const;
  void note_unmet_choices(const Offer& offer, Console& console) const;

  const Request* request_;
  Columns columns_;
  ParamChoice choice_;
  Values threads_;
};

}  // namespace paceline
