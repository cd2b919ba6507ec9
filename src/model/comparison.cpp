#include "model/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace paceline {

double Comparison::geomean() const {
  double log_sum = 0;
  int counted = 0;
  for (const CaseVerdict& each : cases) {
    if (!std::isfinite(each.ratio) || each.ratio <= 0) continue;
    log_sum += std::log(each.ratio);
    ++counted;
  }
  return counted == 0 ? no_value : std::exp(log_sum / counted);
}

std::size_t Comparison::count(Verdict verdict) const {
  return std::ranges::count(cases, verdict, &CaseVerdict::verdict);
}

const char* to_string(Verdict verdict) {
  constexpr std::array names{"slower", "faster",  "same",  "unresolved",
                             "added",  "removed", "failed"};
  return names.at(static_cast<std::size_t>(verdict));
}

}  // namespace paceline
