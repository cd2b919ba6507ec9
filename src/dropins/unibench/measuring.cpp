#include "dropins/unibench/measuring.hpp"

#include <algorithm>

#include "backends/backend.hpp"
#include "model/error.hpp"
#include "pipeline/execute/dispatch.hpp"
#include "suite/column.hpp"

namespace paceline {
namespace {

Column unibench_device_column(const Request& request) {
  const Columns columns = parse_columns(request.backends);
  if (columns.size() != 1) throw UserError("unibench runs on one back end; give -b one name");
  const Column& column = columns.front();
  return {column.backend, column.variant.empty() ? portable_variant : column.variant};
}

// UniBench counts the elements that differ by more than a percentage, and fails no program.
Settings mismatch_rule(const UnibenchEntry& entry) {
  return {{"count_mismatches", "1"},
          {"float_relative", fmt::format("{}", entry.threshold_percent / 100)},
          {"integer_relative", "0"}};
}

Request unibench_request(const UnibenchEntry& entry, Request request) {
  const Column device = unibench_device_column(request);
  request.whats = {entry.benchmark};
  request.place = entry.suite + "/" + entry.name;
  request.harness_options = mismatch_rule(entry);
  request.backends = {device.backend + ":" + device.variant,
                      fmt::format("{}:{}", reference_backend().name, portable_variant)};
  if (request.size.empty()) request.params = entry.params;
  request.params.emplace_back("type=f32");
  return request;
}

std::vector<Result> results_of(const Job& job, Context& context) {
  if (addresses_of(job.request.remote).size() > 1) throw UserError("this command takes one --on");
  std::vector<Result> results;
  const auto collect = [&](const Event& event) {
    on_event(
        event, [&](const event::Prepared& prepared) { results = prepared.failures; },
        [&](const event::Measured& measured) { results.push_back(measured.result); },
        [&](const event::Note& note) { context.console().note(note.text); });
  };
  dispatch_unstored(job, collect, context);
  return results;
}

double metric_or_zero(const Result& result, const std::string& name) {
  const Metric* metric = result.metric(name);
  return metric ? metric->value : 0;
}

}  // namespace

std::vector<Result> compile_unibench(const UnibenchEntry& entry, const Request& request,
                                     Context& context) {
  return results_of({unibench_request(entry, request), BuildWork{}}, context);
}

UnibenchOutcome run_unibench(const UnibenchEntry& entry, const Request& request, Context& context) {
  UnibenchOutcome outcome;
  for (const Result& result : results_of({unibench_request(entry, request)}, context)) {
    if (result.status != Status::ok) {
      outcome.failures.push_back(result);
      continue;
    }
    for (const std::string& flag : texts_of(result.doubts)) {
      context.console().warn(result.id.name() + ": " + flag);
    }
    const Column column{result.id.backend, result.id.variant};
    const double seconds = result.metrics.front().value;
    outcome.mismatches += static_cast<std::int64_t>(metric_or_zero(result, "mismatches"));
    if (column == Column{reference_backend().name, portable_variant}) outcome.cpu_seconds = seconds;
    if (column != unibench_device_column(request)) continue;
    outcome.device = result.device;
    outcome.device_seconds =
        metric_or_zero(result, "upload") + seconds + metric_or_zero(result, "download");
  }
  return outcome;
}

}  // namespace paceline
