// Applies -b, -p, --size, --threads and --cache to the listed benchmarks.
#pragma once

#include "kinds/kind.hpp"
#include "suite/sweep.hpp"

namespace paceline {

class CaseExpansion {
 public:
  // Throws UserError for what is wrong whatever the benchmarks turn out to be.
  CaseExpansion(BuildContext& context, const std::vector<Operand>& operands);

  // Each case once. Throws UserError for a choice that fits no benchmark, or too many cases.
  std::vector<CaseGroup> cases_of(const Listing& listing) const;

 private:
  ParamChoice choice_for(const Benchmark& benchmark) const;
  bool takes(const Benchmark& benchmark, const Implementation& implementation) const;
  Axes run_axes(const Benchmark& benchmark, const Implementation& implementation) const;
  void check_against(const Listing& listing) const;
  void note_unmet_choices(const Benchmark& benchmark) const;

  BuildContext* context_;
  const Request* request_;
  ParamChoice choice_;
  Values threads_;
};

}  // namespace paceline
