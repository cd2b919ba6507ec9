#include "dropins/ur/measuring.hpp"

#include <algorithm>

#include "commands/added_suites.hpp"
#include "dropins/ur/baselines.hpp"
#include "kinds/manifest/suite_build.hpp"
#include "model/error.hpp"
#include "pipeline/prepare/reached_settings.hpp"
#include "pipeline/prepare/workload.hpp"
#include "pipeline/record/result_places.hpp"
#include "pipeline/resolve/operands.hpp"
#include "projects/project_downloads.hpp"
#include "store/store.hpp"
#include "suite/case_filter.hpp"
#include "toolchains/sycl.hpp"

namespace paceline {
namespace {

constexpr const char* built_in_sycl_suite = "overhead";

struct StoppedAtFailure : std::exception {};

class UrRecorder {
 public:
  UrRecorder(Run& run, const UrRequest& ur, Context& context)
      : run_(&run),
        ur_(&ur),
        console_(&context.console()),
        store_(context.workdir().store_file()),
        id_(store_.begin(run, "")),
        places_(run, local_machine) {}

  void measure(const Plan& plan) {
    if (plan.tasks.empty()) return;
    plan_ = &plan;
    current_ = 0;
    console_->begin("measuring " + counted(plan.tasks.size(), "case"));
    LocalHost().measure(plan, [&](const Event& event) {
      on_event(
          event, [&](const event::OnMachine& on) { on_machine(on.machine); },
          [&](const event::Note& note) { on_note(note.text); },
          [&](const event::Started& started) { on_start(started.index); },
          [&](const event::Measured& measured) { on_result(0, measured.result); },
          [&](event::Idle /*idle*/) { on_wait(); });
    });
  }

  void finish() { store_.finish(id_, Run{run_->about}); }

  void on_machine(const Machine& machine) { run_->about.machines[local_machine] = machine; }
  void on_note(const std::string& text) { console_->note(text); }
  void on_start(std::size_t index) {
    current_ = index;
    on_wait();
  }
  void on_result(std::size_t /*index*/, const Result& result) {
    store_.add(id_, result);
    const bool is_new = !places_.has(result.id);
    places_.put(result);
    if (ur_->is_verbose && (is_new || result.is_failure())) {
      console_->note(
          fmt::format("{} {}: {}", result.id.name(), to_string(result.status), result.command));
    }
    if (ur_->stops_at_failure && result.is_failure()) throw StoppedAtFailure();
  }
  void on_wait() {
    console_->progress(static_cast<double>(current_), static_cast<double>(plan_->tasks.size()),
                       plan_->tasks.at(current_).id.name());
  }

 private:
  Run* run_;
  const UrRequest* ur_;
  Console* console_;
  Store store_;
  RunId id_;
  ResultPlaces places_;
  const Plan* plan_ = nullptr;
  std::size_t current_ = 0;
};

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

std::vector<Workload> prepare_ur_workloads(const UrRequest& ur, Context& context) {
  Request added = ur.request;
  for (const fs::path& file : added_suite_files(context)) {
    added.whats.push_back(file);
    for (const ManifestSuite& suite :
         ur.refetch ? read_manifest(file) : std::vector<ManifestSuite>()) {
      refresh_sources(suite, context.workdir(), build_progress(context.console()));
    }
  }
  std::vector<Workload> workloads;
  if (!added.whats.empty()) workloads.push_back(prepare_workload(added, context));

  if (built_in_sources_for({.name = built_in_sycl_suite}).empty()) return workloads;
  if (!sycl_compiler_path(ur.request.build)) {
    context.console().note("the built-in SYCL suite is left out: it needs --sycl DIR");
    return workloads;
  }
  Request built_in = ur.request;
  built_in.whats = {built_in_sycl_suite};
  built_in.backends = {"sycl"};
  workloads.push_back(prepare_workload(built_in, context));
  return workloads;
}

void filter_ur_workloads(std::vector<Workload>& workloads, const Strings& filters) {
  if (filters.empty()) return;
  std::vector<CaseId> spellings;
  Strings owners;
  const auto add = [&](const CaseId& id) {
    spellings.push_back(id);
    for (const std::string& label : runner_labels(id)) spellings.push_back({label, {}, id.backend});
    owners.resize(spellings.size(), id.name());
  };
  for (const Workload& workload : workloads) {
    for (const Task& task : workload.tasks) add(task.id);
    for (const Result& failure : workload.failures) add(failure.id);
  }
  const std::vector<bool> passes = passes_filters(spellings, filters, {});
  std::set<std::string> kept;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    if (passes[i]) kept.insert(owners[i]);
  }
  const auto is_dropped = [&](const auto& each) { return !kept.contains(each.id.name()); };
  for (Workload& workload : workloads) {
    std::erase_if(workload.tasks, is_dropped);
    std::erase_if(workload.failures, is_dropped);
  }
}

// The runner's scripts give --sycl, --ur and --adapter always, and those reach every suite here.
void refuse_idle_ur_settings(Request request, std::vector<Workload> workloads) {
  std::erase_if(workloads,
                [](const Workload& each) { return each.tasks.empty() && each.failures.empty(); });
  request.whats = {"the cases that `paceline ur` runs here"};
  refuse_idle_settings(std::vector(workloads.size(), request), workloads);
}

// Commands are repeated by the runner's rule, and other programs until their median is steady.
void measure_ur_workload(const Workload& workload, const UrRequest& ur, UrRecorder& recorder,
                         Context& context) {
  Plan plan = empty_plan(ur.request, context);
  plan.programs = workload.programs;
  plan.tasks = workload.tasks;
  plan.repetition = ur.repetition;
  recorder.measure(plan);
}

}  // namespace

UrOutcome measure_ur_suites(UrRequest ur, Context& context) {
  const std::string tag = ur.stack ? run_under_stack(*ur.stack, ur.request, context) : "";
  std::vector<Workload> workloads = prepare_ur_workloads(ur, context);
  if (workloads.empty()) {
    throw UserError("there is nothing to run: give --sycl DIR, or add a suite to {}",
                    context.workdir_root().string());
  }
  filter_ur_workloads(workloads, ur.filters);
  refuse_idle_ur_settings(ur.request, workloads);

  UrOutcome outcome{{context.provenance(ur.request, ur.save_name)}};
  Provenance& about = outcome.run.about;
  if (!ur.started.empty()) about.started = ur.started;
  if (!ur.revision.empty()) about.revision = ur.revision;
  about.toolchain = workloads.back().toolchain;
  if (ur.stack) about.toolchain["compute-runtime"] = tag;

  UrRecorder recorder(outcome.run, ur, context);
  try {
    for (const Workload& workload : workloads) {
      for (const Result& failure : workload.failures) recorder.on_result(0, failure);
    }
    for (const Workload& workload : workloads) measure_ur_workload(workload, ur, recorder, context);
    about.complete = true;
  } catch (const Interrupted&) {
    outcome.was_interrupted = true;
  } catch (const StoppedAtFailure&) {
    context.console().note("stopped at the first failure, as --exit-on-failure asks");
  }
  context.console().clear();
  recorder.finish();
  return outcome;
}

}  // namespace paceline
