#include "pipeline/execute/job.hpp"

#include <algorithm>
#include <unordered_set>

#include "kinds/overwriting.hpp"
#include "model/error.hpp"
#include "model/masking.hpp"
#include "pipeline/execute/clean.hpp"
#include "pipeline/execute/verdict_board.hpp"
#include "pipeline/prepare/build_identity.hpp"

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

PreparedJob prepare_run(const Errand& errand, Context& context) {
  const bool only_builds = errand.kind == Errand::Kind::build;
  const Purpose purpose = only_builds ? Purpose::building : Purpose::measuring;
  Workload workload = std::move(prepare_workloads({errand.request}, context, purpose).front());
  if (workload.tasks.empty() && workload.failures.empty())
    throw UserError("none of the cases can run here; `paceline doctor` says what is missing");
  event::Prepared agenda{.builds = build_identities(workload),
                         .failures = workload.failures,
                         .toolchain = workload.toolchain,
                         .revision = workload.revision};

  Plan plan = empty_plan(errand.request, context);
  plan.programs = std::move(workload.programs);
  plan.tasks = std::move(workload.tasks);
  plan.harness_options.insert(errand.harness_options.begin(), errand.harness_options.end());
  if (errand.kind == Errand::Kind::probe) drop_portable_twins(plan.tasks);
  const std::unordered_set<std::string> finished(errand.finished.begin(), errand.finished.end());
  std::erase_if(plan.tasks, [&](const Task& task) {
    return finished.contains(with_secrets_masked(task.id).name());
  });
  for (const Task& task : plan.tasks) {
    const auto open = errand.open_results.find(with_secrets_masked(task.id).name());
    if (open != errand.open_results.end()) plan.open_results[task.id.name()] = open->second;
  }
  if (errand.kind == Errand::Kind::probe && plan.budget == 0) {
    plan.budget = probe_seconds_per_case * static_cast<double>(plan.tasks.size());
    plan.announces_overrun = false;
  }

  for (const Task& task : plan.tasks) agenda.cases.push_back(task.id);
  agenda.builds.merge(context.host().identify_own_programs(plan.programs));
  return {plan, agenda, {workload}};
}

PreparedJob prepare_ab(const Errand& errand, Context& context) {
  const Sides& sides = errand.sides;
  const std::vector<Workload> workloads =
      prepare_workloads({sides.base.request, sides.next.request}, context);
  const Workload& base = workloads.front();
  const Workload& next = workloads.back();
  Pairing pairing = pair_sides(sides, base, next, errand.judging.margin, context);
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
  plan.metric = errand.judging.metric;
  plan.case_count *= errand.machines;
  const std::unordered_set<std::string> finished(errand.finished.begin(), errand.finished.end());
  std::erase_if(plan.pairs, [&](const Pair& pair) {
    return finished.contains(with_secrets_masked(pair.next.id).name());
  });
  for (Pair& pair : plan.pairs) {
    const auto played = errand.played.find(with_secrets_masked(pair.next.id).name());
    if (played != errand.played.end()) pair.played = played->second;
  }

  event::Prepared agenda = announcement_of(pairing, std::move(header));
  agenda.builds = build_identities(next);
  for (const auto& [name, identity] : build_identities(base))
    agenda.builds["the base side's " + name] = identity;
  agenda.builds.merge(context.host().identify_own_programs(plan.programs));
  return {plan, agenda, workloads};
}

}  // namespace

std::vector<Request*> Errand::requests() {
  if (kind == Kind::ab) return {&sides.base.request, &sides.next.request};
  return {&request};
}

PreparedJob prepare_errand(const Errand& errand, Context& context) {
  return errand.kind == Errand::Kind::ab ? prepare_ab(errand, context)
                                         : prepare_run(errand, context);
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

void execute_errand(const Errand& errand, const Plan& plan, Context& context,
                    const EventSink& events) {
  if (errand.kind == Errand::Kind::build) {
    context.host().upload(plan);
  } else {
    measure_and_note_inputs(plan, masking(events), context);
  }
}

void perform_errand(const Errand& errand, Context& context, const EventSink& events) {
  if (errand.kind == Errand::Kind::bisect) {
    masking(events)(bisect(errand.bisect, errand.request, errand.judging, context));
  } else if (errand.kind == Errand::Kind::clean) {
    events(event::Cleaned{clean_workdir(errand.request, context)});
  } else {
    const PreparedJob prepared = prepare_errand(errand, context);
    masking(events)(prepared.announcement);
    execute_errand(errand, prepared.plan, context, events);
  }
}

}  // namespace paceline
