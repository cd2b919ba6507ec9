#include "pipeline/pair/pairing.hpp"

#include <algorithm>
#include <random>
#include <unordered_map>
#include <unordered_set>

#include "drivers/driver.hpp"
#include "model/error.hpp"

namespace paceline {
namespace {

// The values that each part of a side's case names takes.
struct NameParts {
  explicit NameParts(const Workload& workload) : file_name_lengths(workload.file_name_lengths) {
    for (const Task& task : workload.tasks) add(task.id);
    for (const Result& failure : workload.failures) add(failure.id);
  }

  void add(const CaseId& id) {
    benchmarks.insert(id.benchmark);
    backends.insert(id.backend);
    variants.insert(id.variant);
    for (const auto& [name, value] : id.params) params[name].insert(value);
  }

  std::map<std::string, std::size_t> file_name_lengths;
  std::set<std::string> benchmarks;
  std::set<std::string> backends;
  std::set<std::string> variants;
  std::map<std::string, std::set<Value>> params;
};

// Leaves out of a case's name the parts in which the sides are meant to differ.
class MatchKey {
 public:
  MatchKey(const Sides& sides, NameParts base, NameParts next) {
    const auto one_each = [](const auto& left, const auto& right) {
      return left.size() <= 1 && right.size() <= 1;
    };
    const auto has_stable_names = [&](const std::string& backend) {
      const Driver* driver = find_driver(backend);
      return driver != nullptr && driver->has_stable_names && next.backends.contains(backend);
    };
    ignores_benchmark_ = sides.are_operands && one_each(base.benchmarks, next.benchmarks) &&
                         std::ranges::none_of(base.backends, has_stable_names);
    ignores_entry_ = sides.differ_in("entry");
    ignores_file_ = sides.are_operands;
    file_name_lengths_.merge(base.file_name_lengths);
    file_name_lengths_.merge(next.file_name_lengths);
    ignores_backend_ = sides.differ_in("backend") ||
                       (sides.are_operands && one_each(base.backends, next.backends));
    ignores_variant_ =
        sides.differ_in("variant") || ((sides.are_operands || sides.differ_in("backend")) &&
                                       one_each(base.variants, next.variants));

    // By the values, since one setting may move several parameters.
    const Request& left = sides.base.request;
    const Request& right = sides.next.request;
    const bool set_apart = left.params != right.params || left.threads != right.threads;
    for (const auto& [name, values] : next.params) base.params.try_emplace(name);
    for (const auto& [name, values] : base.params) {
      const bool has_threads_on_one_side = name == threads_param && ignores_backend_ &&
                                           (values.empty() || next.params[name].empty());
      const bool may_differ = set_apart || has_threads_on_one_side ||
                              (sides.are_operands && one_each(values, next.params[name]));
      if (may_differ && values != next.params[name]) ignored_params_.push_back(name);
    }
  }

  std::string operator()(CaseId id) const {
    if (const auto known = file_name_lengths_.find(id.benchmark);
        known != file_name_lengths_.end()) {
      if (ignores_entry_) id.benchmark.resize(known->second);
      if (ignores_file_) id.benchmark.erase(0, known->second);
    }
    if (ignores_benchmark_) id.benchmark.clear();
    if (ignores_backend_) id.backend.clear();
    if (ignores_variant_) id.variant.clear();
    for (const std::string& name : ignored_params_) id.params.erase(name);
    return id.name();
  }

 private:
  bool ignores_benchmark_;
  bool ignores_entry_;
  bool ignores_file_;
  bool ignores_backend_;
  bool ignores_variant_;
  Strings ignored_params_;
  std::map<std::string, std::size_t> file_name_lengths_;
};

CaseVerdict failed_verdict(const char* side, const Result& failure) {
  const std::string log = failure.log.empty() ? "" : "\nsee " + failure.log;
  return {.id = failure.id,
          .verdict = Verdict::failed,
          .note = fmt::format("{} side: {}{}", side, failure.message, log),
          .logs = {failure.log}};
}

// A failed case is listed once. Where a whole program failed, its cases are unknown, so the other
// side's cannot be called added or removed.
struct Failures {
  std::unordered_set<std::string> keys;
  bool hides_cases = false;
};

Failures settle_failures(const Workload& base, const Workload& next, const MatchKey& key,
                         std::vector<CaseVerdict>& settled) {
  Failures failures;
  std::unordered_map<std::string, std::size_t> place;
  for (const Workload* side : {&next, &base}) {
    for (const Result& failure : side->failures) {
      if (!failure.is_failure()) continue;
      const auto [known, is_new] = place.emplace(key(failure.id), settled.size());
      if (is_new) settled.push_back(failed_verdict(side == &base ? "base" : "new", failure));
      if (!is_new && side == &base) settled[known->second].note.insert(0, "base and ");
      failures.keys.insert(known->first);
      failures.hides_cases = failures.hides_cases || failure.id.params.empty();
    }
  }
  return failures;
}

// An entry that a side cannot run, for want of an option, is there as a whole and has no cases.
void settle_skipped(const Workload& base, const Workload& next, std::vector<CaseVerdict>& settled) {
  for (const Result& entry : next.failures) {
    const auto is_same_entry = [&](const Result& other) {
      return other.id == entry.id && !other.is_failure();
    };
    if (!entry.is_failure() && std::ranges::any_of(base.failures, is_same_entry))
      settled.push_back({.id = entry.id, .note = "skipped on both sides: " + entry.message});
  }
}

std::string why_skipped(const char* side, const Workload& workload, const CaseId& id) {
  for (const Result& entry : workload.failures) {
    if (!entry.is_failure() && entry.id.benchmark == id.benchmark)
      return fmt::format("skipped on the {} side: {}", side, entry.message);
  }
  return "";
}

std::unordered_map<std::string, const Task*> tasks_by_key(const Workload& workload,
                                                          const MatchKey& key) {
  std::unordered_map<std::string, const Task*> tasks;
  for (const Task& task : workload.tasks) {
    const auto [other, is_new] = tasks.emplace(key(task.id), &task);
    if (is_new) continue;
    throw UserError(
        "the base side has both {} and {} for one case of the new side; choose one with -b or -p",
        other->second->id.name(), task.id.name());
  }
  return tasks;
}

bool runs_the_same(const Plan& plan, const Pair& pair) {
  return pair.base.id == pair.next.id &&
         plan.programs[pair.base.program] == plan.programs[pair.next.program];
}

// A record has one toolchain, the new side's; the base side keeps what differs.
Settings with_own_toolchain(Settings settings, const Settings& own, const Settings& other) {
  for (const auto& [key, value] : own) {
    if (!other.contains(key) || other.at(key) != value) settings["toolchain." + key] = value;
  }
  return settings;
}

}  // namespace

Comparison comparison_header(const Sides& sides, const Workload& base, const Workload& next,
                             const Pairing& pairing, Context& context) {
  Comparison header{.about = context.provenance(sides.next.request, ""),
                    .paired = true,
                    .base = sides.base.side,
                    .next = sides.next.side,
                    .warnings = pairing.warnings};
  header.about.toolchain = next.toolchain;
  if (!next.revision.empty()) header.about.revision = next.revision;
  header.base.settings = with_own_toolchain(header.base.settings, base.toolchain, next.toolchain);

  const std::vector<Pair>& pairs = pairing.plan.pairs;
  if (!pairs.empty()) header.margin = pairs.front().margin;
  if (std::ranges::any_of(pairs, [&](const Pair& pair) { return pair.margin != header.margin; })) {
    header.warnings.emplace_back("the manifest gives some cases another margin than the one shown");
  }
  return header;
}

Pairing pair_sides(const Sides& sides, const Workload& base, const Workload& next,
                   std::optional<double> margin, Context& context) {
  Pairing pairing{empty_plan(sides.next.request, context)};
  Plan& plan = pairing.plan;
  plan.programs = base.programs;
  plan.programs.insert(plan.programs.end(), next.programs.begin(), next.programs.end());

  const MatchKey key(sides, NameParts(base), NameParts(next));
  const Failures failures = settle_failures(base, next, key, pairing.settled);
  settle_skipped(base, next, pairing.settled);
  const auto base_tasks = tasks_by_key(base, key);
  std::unordered_set<std::string> taken = failures.keys;
  const auto settle_alone = [&](const Task& task, Verdict verdict) {
    if (failures.hides_cases || taken.contains(key(task.id))) return;
    pairing.settled.push_back({.id = task.id,
                               .verdict = verdict,
                               .note = verdict == Verdict::added
                                           ? why_skipped("base", base, task.id)
                                           : why_skipped("new", next, task.id)});
  };
  for (std::size_t i = 0; i < next.tasks.size(); ++i) {
    Task task = next.tasks[i];
    const auto partner = base_tasks.find(key(task.id));
    if (partner == base_tasks.end()) {
      settle_alone(task, Verdict::added);
      continue;
    }
    task.program += base.programs.size();
    plan.pairs.push_back(
        {*partner->second, task, margin.value_or(next.margins[i].value_or(default_margin))});
    taken.insert(partner->first);
  }
  for (const Task& task : base.tasks) settle_alone(task, Verdict::removed);

  plan.case_count = std::max<std::int64_t>(std::ssize(plan.pairs), 1);
  plan.order_seed =
      std::random_device()();  // the guarantee rests on tosses that nothing can foresee
  const auto is_same = [&](const Pair& pair) { return runs_the_same(plan, pair); };
  if (sides.base.side.settings != sides.next.side.settings &&
      std::ranges::any_of(plan.pairs, is_same)) {
    pairing.warnings.push_back(
        fmt::format("the settings change nothing for {}: both sides run the same program",
                    std::ranges::find_if(plan.pairs, is_same)->next.id.name()));
  }
  return pairing;
}

}  // namespace paceline
