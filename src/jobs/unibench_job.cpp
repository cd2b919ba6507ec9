#include "jobs/unibench_job.hpp"

#include <algorithm>

#include "hosts/local.hpp"
#include "jobs/workload.hpp"
#include "model/error.hpp"
#include "suite/column.hpp"

namespace paceline {
namespace {

Column unibench_device_column(const Request& request) {
  const Columns columns = parse_columns(request.backends);
  if (columns.size() != 1) throw UserError("unibench runs on one back end; give -b one name");
  const Column& column = columns.front();
  return {column.backend, column.variant.empty() ? portable_variant : column.variant};
}

Request unibench_request(const UnibenchEntry& entry, Request request) {
  const Column device = unibench_device_column(request);
  request.whats = {entry.benchmark};
  request.backends = {device.backend + ":" + device.variant, "serial:portable"};
  if (request.size.empty()) request.params = entry.params;
  request.params.emplace_back("type=f32");
  return request;
}

class ResultCollector : public Listener {
 public:
  void on_result(std::size_t /*index*/, const Result& result) override {
    results.push_back(result);
  }

  std::vector<Result> results;
};

double metric_or_zero(const Result& result, const std::string& name) {
  const Metric* metric = result.metric(name);
  return metric ? metric->value : 0;
}

}  // namespace

std::vector<Result> compile_unibench(const UnibenchEntry& entry, const Request& request,
                                     Context& context) {
  return prepare_workload(unibench_request(entry, request), context, Purpose::building).failures;
}

UnibenchOutcome run_unibench(const UnibenchEntry& entry, const Request& request, Context& context) {
  Workload workload = prepare_workload(unibench_request(entry, request), context);
  if (!workload.failures.empty()) return {.failures = workload.failures};

  Plan plan = empty_plan(request, context);
  plan.programs = std::move(workload.programs);
  plan.tasks = std::move(workload.tasks);
  plan.threshold = entry.threshold_percent / 100;
  ResultCollector collector;
  measure_locally(plan, collector);

  UnibenchOutcome outcome;
  for (const Result& result : collector.results) {
    if (result.status != Status::ok) {
      outcome.failures.push_back(result);
      continue;
    }
    for (const std::string& flag : result.flags) {
      context.console().warn(result.id.name() + ": " + flag);
    }
    const Column column{result.id.backend, result.id.variant};
    const double seconds = result.metrics.front().value;
    outcome.mismatches += static_cast<std::int64_t>(metric_or_zero(result, "mismatches"));
    if (column == Column{"serial", portable_variant}) outcome.cpu_seconds = seconds;
    if (column != unibench_device_column(request)) continue;
    outcome.device = result.device;
    outcome.device_seconds =
        metric_or_zero(result, "upload") + seconds + metric_or_zero(result, "download");
  }
  return outcome;
}

}  // namespace paceline
