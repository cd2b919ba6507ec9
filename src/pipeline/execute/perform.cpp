#include "pipeline/execute/perform.hpp"

#include <algorithm>
#include <unordered_set>

#include "model/error.hpp"
#include "model/masking.hpp"
#include "pipeline/execute/bisect.hpp"
#include "pipeline/execute/clean.hpp"
#include "pipeline/execute/verdict_board.hpp"
#include "pipeline/prepare/build_identity.hpp"
#include "request/overwriting.hpp"

namespace paceline {
namespace {

constexpr double probe_seconds_per_case = 0.2;

void drop_portable_twins(std::vector<Task>& tasks) {
  const auto work = [](const Task& task) { return task.id.row() + "@" + task.id.backend; };
  std::set<std::string> tuned;
  for (const Task& task : tasks) {
    if (task.id.variant == "tuned") tuned.insert(work(task));
  }
  std::erase_if(tasks, [&](const Task& task) {
    return task.id.variant != "tuned" && tuned.contains(work(task));
  });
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
  if (is_probe) drop_portable_twins(plan.tasks);
  const std::unordered_set<std::string> finished(job.progress.finished.begin(),
                                                 job.progress.finished.end());
  std::erase_if(plan.tasks, [&](const Task& task) {
    return finished.contains(with_secrets_masked(task.id).name());
  });
  for (const Task& task : plan.tasks) {
    const auto open = job.progress.open_results.find(with_secrets_masked(task.id).name());
    if (open != job.progress.open_results.end()) plan.open_results[task.id.name()] = open->second;
  }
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
  const std::unordered_set<std::string> finished(job.progress.finished.begin(),
                                                 job.progress.finished.end());
  std::erase_if(plan.pairs, [&](const Pair& pair) {
    return finished.contains(with_secrets_masked(pair.next.id).name());
  });
  for (Pair& pair : plan.pairs) {
    const auto played = job.progress.played.find(with_secrets_masked(pair.next.id).name());
    if (played != job.progress.played.end()) pair.played = played->second;
  }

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
  const auto is_dropped = [&](const Task& task) {
    return !is_kept(with_secrets_masked(task.id).name());
  };
  const double before = count();
  std::erase_if(plan.tasks, is_dropped);
  std::erase_if(plan.pairs, [&](const Pair& pair) { return is_dropped(pair.next); });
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
