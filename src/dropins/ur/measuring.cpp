#include "dropins/ur/measuring.hpp"

#include <algorithm>
#include <set>

#include "dropins/ur/baselines.hpp"
#include "dropins/ur/presets.hpp"
#include "kinds/manifest/suite_build.hpp"
#include "model/error.hpp"
#include "pipeline/prepare/reached_settings.hpp"
#include "pipeline/prepare/workload.hpp"
#include "pipeline/record/run_recorder.hpp"
#include "pipeline/resolve/selection.hpp"
#include "projects/project_downloads.hpp"
#include "suite/selector.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {
namespace {

struct StoppedAtFailure : std::exception {};

// --verbose and --exit-on-failure, after the recorder has had each event.
EventSink as_runner(const UrRequest& ur, EventSink recorder, Console& console) {
  return [&ur, &console, recorder = std::move(recorder),
          said = std::set<std::string>()](const Event& event) mutable {
    recorder(event);
    on_event(event, [&](const event::Measured& measured) {
      const Result& result = measured.result;
      if (ur.is_verbose && (said.insert(result.id.name()).second || result.is_failure())) {
        console.note(
            fmt::format("{} {}: {}", result.id.name(), to_string(result.status), result.command));
      }
      if (ur.stops_at_failure && result.is_failure()) throw StoppedAtFailure();
    });
  };
}

// Returns the tag.
std::string run_under_stack(const DriverStack& stack, Request& request, Context& context) {
  const BuiltProject built = build_driver_stack(stack, context, request.no_wait);
  // Going on under the system's driver would give its numbers the name of this one.
  if (!built.error.empty()) {
    throw std::runtime_error(
        fmt::format("the driver stack does not build:\n{}\nThe whole log is {}", built.error,
                    built.log.string()));
  }
  const Settings under = layer_environment(sycl_environment(request.build), built.environment);
  request.environment = layer_environment(under, request.environment);
  return built.revision;
}

std::vector<Workload> prepare_added_suites(const UrRequest& ur, const UrSuites& suites,
                                           Context& context) {
  std::vector<Workload> workloads;
  Request added = ur.request;
  for (const fs::path& file : suites.added) {
    added.whats.push_back(file);
    for (const ManifestSuite& suite :
         ur.refetch ? read_manifest(file) : std::vector<ManifestSuite>()) {
      refresh_sources(suite, context.workdir(), build_progress(context.console()));
    }
  }
  if (!added.whats.empty()) workloads.push_back(prepare_workload(added, context));
  return workloads;
}

std::vector<Request> built_in_ur_requests(const UrRequest& ur, const UrSuites& suites,
                                          Context& context) {
  if (!suites.built_in.empty() && !sycl_compiler_path(ur.request.build)) {
    context.console().note("the built-in suites are left out: they need --sycl DIR");
    return {};
  }
  std::vector<Request> requests;
  for (const std::string& suite : suites.built_in) {
    Request& request = requests.emplace_back(ur.request);
    request.whats = {suite};
    request.backends = {"sycl"};
    if (suite == "apps") request.size = suites.apps_size;
  }
  return requests;
}

std::vector<CaseId> listed_cases_of(const Request& request, Context& context) {
  BuildContext builds(context, request);
  const Selection selection = select_cases(builds);
  std::vector<CaseId> cases;
  for (const CaseGroup& group : selection.groups)
    std::ranges::copy(group.cases, std::back_inserter(cases));
  return cases;
}

std::set<std::string> names_that_pass(const std::vector<CaseId>& cases, const Strings& filters) {
  std::vector<CaseId> spellings;
  Strings owners;
  for (const CaseId& id : cases) {
    spellings.push_back(id);
    for (const std::string& label : runner_labels(id)) spellings.push_back({label, {}, id.backend});
    owners.resize(spellings.size(), id.name());
  }
  const std::vector<bool> passes = passes_filters(spellings, filters, {});
  std::set<std::string> kept;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    if (passes[i]) kept.insert(owners[i]);
  }
  return kept;
}

// Of the built-in suites, only benchmarks with a case that passes the filters are built.
std::vector<Workload> prepare_ur_workloads(const UrRequest& ur, const UrSuites& suites,
                                           Context& context) {
  std::vector<Workload> workloads = prepare_added_suites(ur, suites, context);
  std::vector<CaseId> cases;
  for (const Workload& workload : workloads) {
    for (const Task& task : workload.tasks) cases.push_back(task.id);
    for (const Result& failure : workload.failures) cases.push_back(failure.id);
  }
  std::vector<Request> requests = built_in_ur_requests(ur, suites, context);
  std::vector<std::vector<CaseId>> listed;
  for (const Request& request : requests) {
    listed.push_back(listed_cases_of(request, context));
    std::ranges::copy(listed.back(), std::back_inserter(cases));
  }

  const std::set<std::string> kept = names_that_pass(cases, ur.filters);
  for (std::size_t i = 0; i < requests.size(); ++i) {
    Strings& wanted = requests[i].whats = {};
    for (const CaseId& id : listed[i]) {
      if (kept.contains(id.name()) && std::ranges::count(wanted, id.benchmark) == 0)
        wanted.push_back(id.benchmark);
    }
    if (!wanted.empty()) workloads.push_back(prepare_workload(requests[i], context));
  }
  if (ur.filters.empty()) return workloads;

  const auto is_dropped = [&](const auto& each) { return !kept.contains(each.id.name()); };
  for (Workload& workload : workloads) {
    std::erase_if(workload.tasks, is_dropped);
    std::erase_if(workload.failures, is_dropped);
  }
  return workloads;
}

// The runner's scripts give --sycl, --ur and --adapter always, and those reach every suite here.
void refuse_idle_ur_settings(Request request, std::vector<Workload> workloads) {
  std::erase_if(workloads,
                [](const Workload& each) { return each.tasks.empty() && each.failures.empty(); });
  request.whats = {"the cases that `paceline ur` runs here"};
  refuse_idle_settings(std::vector(workloads.size(), request), workloads);
}

// Commands are repeated by the runner's rule, and other programs until their median is steady.
void measure_ur_workloads(const std::vector<Workload>& workloads, const UrRequest& ur,
                          const EventSink& events, Context& context) {
  events(event::Prepared{.toolchain = workloads.back().toolchain});
  for (const Workload& workload : workloads) {
    for (const Result& failure : workload.failures) events(event::Measured{0, failure});
  }
  for (const Workload& workload : workloads) {
    if (workload.tasks.empty()) continue;
    Plan plan = plan_of(workload, ur.request, context);
    plan.repetition = ur.repetition;
    events(event::Prepared{.cases = cases_of(plan)});
    context.host().measure(plan, events);
  }
}

}  // namespace

Recorded<Run> measure_ur_suites(UrRequest ur, Context& context) {
  const UrSuites suites = ur_suites_of(ur.preset, context);
  const std::string tag = ur.stack ? run_under_stack(*ur.stack, ur.request, context) : "";
  std::vector<Workload> workloads = prepare_ur_workloads(ur, suites, context);
  if (workloads.empty()) {
    throw UserError("there is nothing to run: give --sycl DIR, or add a suite to {}",
                    context.workdir_root().string());
  }
  refuse_idle_ur_settings(ur.request, workloads);

  Run header{context.provenance(ur.request, ur.save_name)};
  if (!ur.started.empty()) header.about.started = ur.started;
  if (!ur.revision.empty()) header.about.revision = ur.revision;
  if (ur.stack) header.about.toolchain["compute-runtime"] = tag;

  Recording recording(header, context);
  RunRecorder recorder(local_machine, recording);
  Run& run = std::get<Run>(recording.record());
  Ending ending = Ending::finished;
  try {
    const EventSink events = recording.events_of(local_machine, std::ref(recorder));
    measure_ur_workloads(workloads, ur, masking(as_runner(ur, events, context.console())), context);
    run.about.complete = true;
  } catch (const Interrupted&) {
    ending = Ending::interrupted;
  } catch (const StoppedAtFailure&) {
    context.console().note("stopped at the first failure, as --exit-on-failure asks");
  }
  context.console().clear();
  recording.finish();
  return {std::move(run), ending};
}

}  // namespace paceline
