#include "formats/guessed_directions.hpp"

#include "formats/foreign.hpp"
#include "formats/llvm_metrics.hpp"

namespace paceline {

void forget_guessed_directions(Result& result) {
  const std::string& tool = result.id.backend;
  for (Metric& metric : result.metrics) {
    if (metric.better != Better::lower) continue;
    if (tool == "compute-benchmarks") metric.better = metric_in(metric.unit, 0).better;
    if (!metric.unit.empty()) continue;
    if (tool == "gbench") metric.better = gbench_counter(metric.name, 0).better;
    if (tool == "lit" || tool == "lnt") metric.better = llvm_metric(metric.name, 0).better;
  }
}

}  // namespace paceline
