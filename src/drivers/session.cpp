#include "drivers/session.hpp"

#include <algorithm>

namespace paceline {

void pool_samples(std::vector<Metric>& metrics, const std::vector<Metric>& more) {
  for (const Metric& metric : more) {
    const auto known = std::ranges::find(metrics, metric.name, &Metric::name);
    if (known == metrics.end()) {
      metrics.push_back(metric);
    } else {
      known->samples.insert(known->samples.end(), metric.samples.begin(), metric.samples.end());
    }
  }
}

}  // namespace paceline
