#include "commands/gate.hpp"

#include <algorithm>

#include "model/error.hpp"

namespace paceline {

bool trips_gate(const Comparison& comparison, const VerdictOptions& options) {
  return std::ranges::any_of(options.fail_on,
                             [&](Verdict verdict) { return comparison.count(verdict) > 0; });
}

bool has_common_case(const Comparison& comparison) {
  return comparison.count(Verdict::added) + comparison.count(Verdict::removed) <
         comparison.cases.size();
}

int gate_status(const std::vector<Record>& comparisons, const VerdictOptions& options,
                Console& console) {
  const int status = verdict_status(comparisons, options, console);
  if (status != exit_status::success || options.fail_on.empty()) return status;
  for (const Record& record : comparisons) {
    const auto& comparison = std::get<Comparison>(record);
    if (has_common_case(comparison)) continue;
    throw UserError(
        "--fail-on has nothing to judge: {} and {} have no case in common; `paceline show` lists "
        "each one's",
        comparison.base.label, comparison.next.label);
  }
  return status;
}

}  // namespace paceline
