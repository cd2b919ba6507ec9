#include "pipeline/prepare/workload.hpp"

#include <algorithm>
#include "pipeline/prepare/named_sources.hpp"
#include "pipeline/prepare/reached_settings.hpp"
#include "pipeline/resolve/selection.hpp"
#include "projects/checkout.hpp"
#include "projects/git.hpp"
#include "request/job.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {
namespace {

// Under --sanitize, a case that passes must have been under a sanitizer. It fails if the user named
// its back end or its program, since leaving it out would hide something.
void drop_unsanitized(CaseGroup& group, const std::string& reason, BuildContext& context) {
  const Benchmark& benchmark = *group.benchmark;
  group.program.reset();
  if (benchmark.is_required || context.is_asked_for(benchmark, group.column())) {
    group.fail(reason);
    return;
  }
  const bool is_built = group.implementation->build.has_value();
  context.console().note(fmt::format(
      "{} is left out: {}", is_built ? group.column().backend : benchmark.info.name, reason));
}

void add_compute_sanitizer(CaseGroup& group, BuildContext& context) {
  const Backend* backend = find_backend(group.column().backend);
  if (!group.program || backend == nullptr ||
      backend->sanitizer != Backend::Sanitizer::compute_sanitizer)
    return;
  if (const std::optional<fs::path> tool = find_compute_sanitizer(context.request().build)) {
    Program program = *group.program;
    program.compute_sanitizer = *tool;
    group.program = std::make_shared<Program>(std::move(program));
  } else {
    drop_unsanitized(group,
                     "there is no compute-sanitizer beside nvcc or on the PATH; install it with "
                     "the CUDA toolkit",
                     context);
  }
}

void prepare_groups(std::vector<CaseGroup>& groups, BuildContext& context) {
  const bool sanitizes = context.request().sanitize;
  std::map<const Kind*, std::vector<CaseGroup*>> by_kind;
  for (CaseGroup& group : groups) {
    const Kind* kind = group.benchmark->kind;
    if (const auto reason =
            sanitizes ? kind->why_unsanitized(*group.implementation) : Unavailable()) {
      drop_unsanitized(group, *reason, context);
    } else {
      by_kind[kind].push_back(&group);
    }
  }
  for (const Kind* kind : all_kinds()) {
    if (by_kind.contains(kind)) kind->prepare(by_kind.at(kind), context);
  }
  if (!sanitizes) return;
  for (CaseGroup& group : groups) add_compute_sanitizer(group, context);
}

void add_tasks(const std::vector<CaseGroup>& groups, Workload& workload) {
  std::map<const Program*, std::size_t> indexes;
  for (const CaseGroup& group : groups) {
    const Benchmark& benchmark = *group.benchmark;
    if (benchmark.file_name_length > 0)
      workload.file_name_lengths[benchmark.info.name] = benchmark.file_name_length;
    if (group.failure) {
      for (const CaseId& id : group.cases) workload.failures.emplace_back(*group.failure).id = id;
    }
    if (!group.program) continue;

    // The benchmarks of one executable follow each other, and may share its process.
    std::vector<Program>& programs = workload.programs;
    if (!indexes.contains(group.program.get())) {
      if (programs.empty() || programs.back() != *group.program) programs.push_back(*group.program);
      indexes[group.program.get()] = programs.size() - 1;
    }
    for (const CaseId& id : group.cases) {
      workload.tasks.push_back({indexes.at(group.program.get()), id, benchmark.info.own_name,
                                benchmark.declares(cache_param)});
      workload.margins.push_back(benchmark.margin);
    }
  }
}

// A branch is named by its commit.
std::string revision_of(const Selection& selection, const Request& request) {
  const Listing& listing = *selection.listing;
  if (listing.revisions.size() == 1) return listing.revisions.begin()->second;
  if (!listing.fetched_revisions.empty() || is_working_tree(request.rev)) return "";
  for (const Operand& operand : selection.operands) {
    if (!operand.kind->traits.is_built_in)
      return short_hash(operand.folder, resolve_commit(operand.folder, request.rev).hash);
  }
  return "";
}

Workload build_workload(const Request& request, const std::string& job_id, Context& command,
                        Purpose purpose) {
  BuildContext context(command, request, purpose, job_id);
  Selection selection = select_cases(context);
  const Listing& listing = *selection.listing;
  Workload workload{.failures = listing.failures,
                    .revision = revision_of(selection, request),
                    .reached_settings = settings_reaching(selection, request),
                    .use_locks = listing.use_locks};
  prepare_groups(selection.groups, context);
  add_tasks(selection.groups, workload);
  workload.toolchain = context.tools();
  if (workload.revision.empty())
    workload.toolchain.insert(listing.fetched_revisions.begin(), listing.fetched_revisions.end());
  return workload;
}

}  // namespace

Workload prepare_workload(const Request& request, Context& context) {
  return build_workload(request, new_job_id(), context, Purpose::measuring);
}

std::vector<Workload> prepare_workloads(const std::vector<Request>& requests, Context& context,
                                        Purpose purpose) {
  std::vector<NamedSources> sources;
  sources.reserve(requests.size());
  for (const Request& request : requests) sources.emplace_back(request, context);
  // The jobs of an array share their builds.
  const std::string job_id = variable_or("SLURM_ARRAY_JOB_ID", new_job_id().c_str());
  std::vector<Workload> workloads(requests.size());
  // The working tree first, so that the user may go on editing while a commit is built.
  for (const bool in_place : {true, false}) {
    for (std::size_t i = 0; i < requests.size(); ++i) {
      if (is_working_tree(requests[i].rev) != in_place) continue;
      workloads[i] = build_workload(requests[i], job_id, context, purpose);
      if (purpose == Purpose::measuring) sources[i].require_unchanged();
    }
  }
  refuse_idle_settings(requests, workloads);
  return workloads;
}

Plan empty_plan(const Request& request, Context& context) {
  return {.seed = request.seed,
          .budget = request.budget,
          .listing_seconds = context.listing().take_spent(),
          .timeout = request.timeout,
          .once = request.once,
          .harness_options = request.harness_options,
          .log_folder = context.workdir().area(Area::logs),
          .waits_for_lock = !request.no_wait,
          .sanitize = request.sanitize,
          .reference_folder = context.workdir().area(Area::references)};
}

Plan plan_of(const Workload& workload, const Request& request, Context& context) {
  Plan plan = empty_plan(request, context);
  plan.programs = workload.programs;
  plan.tasks = workload.tasks;
  return plan;
}

std::vector<CaseId> cases_of(const Plan& plan) {
  std::vector<CaseId> cases;
  cases.reserve(plan.tasks.size() + plan.pairs.size());
  for (const Task& task : plan.tasks) cases.push_back(task.id);
  for (const Pair& pair : plan.pairs) cases.push_back(pair.next.id);
  return cases;
}

}  // namespace paceline
