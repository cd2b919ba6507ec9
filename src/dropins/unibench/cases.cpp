#include "dropins/unibench/cases.hpp"

#include <algorithm>

#include "analysis/probe_readings.hpp"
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
  if (entry.has_floats) request.params.emplace_back("type=f32");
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

// In a case that times its own transfers, `kernel` is one of the parts of the time.
double seconds_with_transfers(const Result& result) {
  const double seconds = result.metrics.front().value;
  if (result.metric("kernel") != nullptr) return seconds;
  return metric_or_zero(result, "upload") + seconds + metric_or_zero(result, "download");
}

bool has_run_on_gpu(const Result& result) {
  const DeviceName device(result.device);
  return backend_is(result.id.backend, &Backend::has_device) && !device.is_cpu &&
         !device.is_accelerator;
}

// One call at a small size, whose result names the device.
Result try_backend(const std::string& backend, const UnibenchEntry& entry, Request request,
                   Context& context) {
  request.backends = {backend};
  request.size = "small";
  request.once = true;
  const std::vector<Result> results = results_of({unibench_request(entry, request)}, context);
  const auto own =
      std::ranges::find(results, backend, [](const Result& each) { return each.id.backend; });
  return own == results.end() ? Result() : *own;
}

}  // namespace

std::string best_unibench_backend(const UnibenchEntry& entry, const Request& request,
                                  Context& context) {
  // These options reach one back end only, and so choose it.
  const BuildSettings& build = request.build;
  if (!(build.sycl + build.ur + build.adapter).empty()) return "sycl";
  if (!build.cudaflags.empty()) return "cuda";

  std::string other_device;
  std::string why_no_offload;
  Strings reasons;
  const auto chosen = [&](const std::string& backend) {
    if (backend == "omp-target") return backend;
    context.console().note(
        fmt::format("using {}; omp-target is left out: {}", backend, why_no_offload));
    return backend;
  };
  for (const std::string backend : {"omp-target", "cuda", "opencl", "sycl"}) {
    const Result tried = try_backend(backend, entry, request, context);
    if (backend == "omp-target")
      why_no_offload = tried.device.empty() ? tried.message : "its device is " + tried.device;
    reasons.push_back(backend + ": " + tried.message);
    // A benchmark that does not build or is wrong must show, and is no reason to take another.
    if (tried.device.empty() && tried.log.empty()) continue;
    if (tried.device.empty() || has_run_on_gpu(tried)) return chosen(backend);
    if (other_device.empty()) other_device = backend;
  }
  if (other_device.empty() && !request.device.empty()) {
    throw UserError("--device {}: no back end has it\n  {}", request.device, join(reasons, "\n  "));
  }
  return chosen(other_device.empty() ? "omp" : other_device);
}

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
    outcome.mismatches += static_cast<std::int64_t>(metric_or_zero(result, "mismatches"));
    if (column == Column{reference_backend().name, portable_variant})
      outcome.cpu_seconds = result.metrics.front().value;
    if (column != unibench_device_column(request)) continue;
    outcome.device = result.device;
    outcome.is_gpu = has_run_on_gpu(result);
    outcome.device_seconds = seconds_with_transfers(result);
  }
  return outcome;
}

}  // namespace paceline
