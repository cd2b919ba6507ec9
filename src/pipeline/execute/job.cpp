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

// The cases that stay keep their share of the budget.
void keep_wanted(Plan& plan, const Listener& listener) {
  const auto count = [&] { return static_cast<double>(plan.tasks.size() + plan.pairs.size()); };
  const double before = count();
  std::erase_if(plan.tasks, [&](const Task& task) { return !listener.wants(task.id); });
  std::erase_if(plan.pairs, [&](const Pair& pair) { return !listener.wants(pair.next.id); });
  if (before == 0) return;
  plan.budget *= count() / before;
  plan.listing_seconds *= count() / before;
}

void perform_run(const Errand& errand, Context& context, Listener& listener) {
  const bool only_builds = errand.kind == Errand::Kind::build;
  const Purpose purpose = only_builds ? Purpose::building : Purpose::measuring;
  Workload workload = std::move(prepare_workloads({errand.request}, context, purpose).front());
  if (workload.tasks.empty() && workload.failures.empty())
    throw UserError("none of the cases can run here; `paceline doctor` says what is missing");
  Agenda agenda{.failures = workload.failures,
                .toolchain = workload.toolchain,
                .revision = workload.revision,
                .builds = build_identities(workload)};

  Plan plan = empty_plan(errand.request, context);
  plan.programs = std::move(workload.programs);
  plan.tasks = std::move(workload.tasks);
  plan.threshold = errand.threshold;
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
  listener.on_agenda(agenda);
  keep_wanted(plan, listener);
  if (only_builds) {
    context.host().upload(plan);
  } else {
    measure_and_note_inputs(plan, listener, context);
  }
}

void perform_ab(const Errand& errand, Context& context, Listener& listener) {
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

  Agenda agenda = agenda_of(pairing, std::move(header));
  agenda.builds = build_identities(next);
  for (const auto& [name, identity] : build_identities(base))
    agenda.builds["the base side's " + name] = identity;
  agenda.builds.merge(context.host().identify_own_programs(plan.programs));
  listener.on_agenda(agenda);
  keep_wanted(plan, listener);
  measure_and_note_inputs(plan, listener, context);
}

}  // namespace

std::vector<Request*> Errand::requests() {
  if (kind == Kind::ab) return {&sides.base.request, &sides.next.request};
  return {&request};
}

void perform_errand(const Errand& errand, Context& context, Listener& recipient) {
  MaskingListener listener(recipient);
  if (errand.kind == Errand::Kind::ab) {
    perform_ab(errand, context, listener);
  } else if (errand.kind == Errand::Kind::bisect) {
    const BisectOutcome outcome = bisect(errand.bisect, errand.request, errand.judging, context);
    listener.on_agenda({.comparison = outcome.comparison, .conclusion = outcome.conclusion});
  } else if (errand.kind == Errand::Kind::clean) {
    listener.on_answer(std::to_string(clean_workdir(errand.request, context)));
  } else {
    perform_run(errand, context, listener);
  }
}

}  // namespace paceline
