#include "pipeline/execute/perform.hpp"

#include <algorithm>
#include <unordered_set>

#include "model/error.hpp"
#include "model/masking.hpp"
#include "pipeline/execute/bisect.hpp"
#include "pipeline/execute/verdict_board.hpp"
#include "pipeline/prepare/build_identity.hpp"
#include "pipeline/resolve/operands.hpp"
#include "process/private_folder.hpp"
#include "request/context.hpp"
#include "request/overwriting.hpp"

namespace paceline {
namespace {

// Of the request's operands, or of everything if it has none. Returns the bytes that it freed.
std::uintmax_t clean_workdir(const Request& request, Context& context) {
  const bool everything =
      request.whats.empty() || (request.whats.size() == 1 && lower_case(request.whats[0]) == "all");
  const std::vector<Operand> operands = read_operands(request, context.workdir_root());
  if (!fs::exists(context.workdir_root())) return 0;
  Workdir& workdir = context.workdir();
  workdir.take_for_cleaning(
      [&] { context.console().note("waiting for another paceline command to finish"); });
  if (everything) return workdir.remove_areas();
  remove_abandoned_folders(workdir.area(Area::references));
  std::uintmax_t bytes = 0;
  for (const Operand& operand : operands) bytes += operand.kind->clean(operand, workdir);
  return bytes;
}

constexpr double probe_seconds_per_case = 0.2;

// A ceiling comes from the fastest variant.
void keep_tuned_variants(std::vector<Task>& tasks) {
  const auto work = [](const Task& task) { return task.id.row() + "@" + task.id.backend; };
  std::set<std::string> tuned;
  for (const Task& task : tasks) {
    if (task.id.variant == "tuned") tuned.insert(work(task));
  }
  std::erase_if(tasks, [&](const Task& task) {
    return task.id.variant != "tuned" && tuned.contains(work(task));
  });
}

// As it is stored.
std::string masked_name_of(const Task& task) {
  return with_secrets_masked(task.id).name();
}

void erase_cases(Plan& plan, const std::function<bool(const std::string&)>& is_erased) {
  std::erase_if(plan.tasks, [&](const Task& task) { return is_erased(masked_name_of(task)); });
  std::erase_if(plan.pairs, [&](const Pair& pair) { return is_erased(masked_name_of(pair.next)); });
}

void take_progress(const Progress& progress, Plan& plan) {
  const std::unordered_set<std::string> finished(progress.finished.begin(),
                                                 progress.finished.end());
  erase_cases(plan, [&](const std::string& name) { return finished.contains(name); });
  for (const Task& task : plan.tasks) {
    const auto open = progress.open_results.find(masked_name_of(task));
    if (open != progress.open_results.end()) plan.open_results[task.id.name()] = open->second;
  }
  for (Pair& pair : plan.pairs) {
    const auto played = progress.played.find(masked_name_of(pair.next));
    if (played != progress.played.end()) pair.played = played->second;
  }
}

PreparedJob prepare_run(const Job& job, Context& context) {
  const bool is_probe = job.is<RunWork>() && std::get<RunWork>(job.work).is_probe;
  const Purpose purpose = job.is<BuildWork>() ? Purpose::building : Purpose::measuring;
  Workload workload = std::move(prepare_workloads({job.request}, context, purpose).front());
  if (workload.tasks.empty() && workload.failures.empty())
    throw UserError("none of the cases can run here; `paceline doctor` says what is missing");
  event::Prepared announcement{.builds = build_identities(workload, job.request.build.folder),
                               .failures = workload.failures,
                               .toolchain = workload.toolchain,
                               .revision = workload.revision};

  Plan plan = plan_of(workload, job.request, context);
  if (is_probe) keep_tuned_variants(plan.tasks);
  take_progress(job.progress, plan);
  if (is_probe && plan.budget == 0) {
    plan.budget = probe_seconds_per_case * static_cast<double>(plan.tasks.size());
    plan.announces_overrun = false;
  }

  announcement.cases = cases_of(plan);
  announcement.builds.merge(context.host().identify_own_programs(plan.programs));
  return {std::move(plan), std::move(announcement), std::move(workload.use_locks)};
}

PreparedJob prepare_ab(const Job& job, Context& context) {
  const Sides& sides = std::get<AbWork>(job.work).sides;
  const std::vector<Workload> workloads = prepare_workloads(job.requests(), context);
  const Workload& base = workloads.front();
  const Workload& next = workloads.back();
  Pairing pairing = pair_sides(sides, base, next, job.verdicts.judging.margin, context);
  Plan& plan = pairing.plan;
  if (plan.pairs.empty() && base.failures.empty() && next.failures.empty()) {
    throw UserError("{} and {} have no case in common; `paceline list --cases` shows each side's",
                    sides.base.side.label, sides.next.side.label);
  }
  if (const auto warning = identical_programs_warning(sides, plan, context)) {
    context.console().warn(*warning);
    pairing.warnings.insert(pairing.warnings.begin(), *warning);
  }
  Comparison header = comparison_header(sides, base, next, pairing, context);
  plan.metric = job.verdicts.judging.metric;
  plan.case_count *= job.machines;
  take_progress(job.progress, plan);

  event::Prepared announcement = announcement_of(pairing, std::move(header));
  announcement.builds = build_identities(next, job.request.build.folder);
  for (const auto& [name, identity] : build_identities(base, job.request.build.folder))
    announcement.builds["the base side's " + name] = identity;
  announcement.builds.merge(context.host().identify_own_programs(plan.programs));
  UseLocks use_locks = base.use_locks;
  use_locks.insert(use_locks.end(), next.use_locks.begin(), next.use_locks.end());
  return {std::move(plan), std::move(announcement), std::move(use_locks)};
}

}  // namespace

PreparedJob prepare_job(const Job& job, Context& context) {
  return job.is<AbWork>() ? prepare_ab(job, context) : prepare_run(job, context);
}

void keep_cases(Plan& plan, const std::function<bool(const std::string&)>& is_kept) {
  const auto count = [&] { return static_cast<double>(plan.tasks.size() + plan.pairs.size()); };
  const double before = count();
  erase_cases(plan, std::not_fn(is_kept));
  if (before == 0) return;
  plan.budget *= count() / before;
  plan.listing_seconds *= count() / before;
}

void execute_job(const Job& job, const Plan& plan, Context& context, const EventSink& events) {
  if (job.is<BuildWork>()) {
    context.host().upload(plan);
  } else {
    measure_and_note_inputs(plan, masking(events), context.host());
  }
}

void perform_job(const Job& job, Context& context, const EventSink& events) {
  if (job.is<BisectWork>()) {
    masking(events)(
        bisect(std::get<BisectWork>(job.work), job.request, job.verdicts.judging, context));
  } else if (job.is<CleanWork>()) {
    events(event::Cleaned{clean_workdir(job.request, context)});
  } else {
    const PreparedJob prepared = prepare_job(job, context);
    masking(events)(prepared.announcement);
    execute_job(job, prepared.plan, context, events);
  }
}

}  // namespace paceline
