#include "pipeline/resolve/case_expansion.hpp"

#include <algorithm>
#include <unordered_set>

#include "drivers/driver.hpp"
#include "model/error.hpp"
#include "suite/sweep.hpp"
#include "toolchains/backends.hpp"

namespace paceline {
namespace {

constexpr std::int64_t most_threads = 4096;

void check_backend_name(const std::string& name, const std::vector<Operand>& operands) {
  const Driver* driver = find_driver(name);
  if (find_backend(name) != nullptr ||
      (driver != nullptr && driver->describe != nullptr && !driver->uses_harness))
    return;
  Strings known;
  for (const Operand& operand : operands) {
    for (const std::string& each : operand.kind->backends()) {
      if (each == name) return;
      if (std::ranges::count(known, each) == 0) known.push_back(each);
    }
  }
  throw UserError("there is no back end \"{}\"; there are {}", name, join(known));
}

void check_thread_counts(const Values& counts) {
  for (const Value& value : counts) {
    const auto* count = std::get_if<std::int64_t>(&value);
    if (count != nullptr && *count >= 1 && *count <= most_threads) continue;
    throw UserError("--threads {}: a count is a whole number from 1 to {}", to_string(value),
                    most_threads);
  }
}

// These come from options, but a case's name has them among its parameters.
Axes without_run_params(Axes params) {
  params.erase(threads_param);
  params.erase(cache_param);
  return params;
}

std::string columns_of(const std::vector<Benchmark>& benchmarks) {
  Strings names;
  for (const Benchmark& benchmark : benchmarks) {
    for (const Implementation& implementation : benchmark.implementations) {
      const std::string name =
          CaseId{.backend = implementation.column.backend, .variant = implementation.column.variant}
              .column();
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return join(names);
}

bool has_implementation_for(const std::vector<Benchmark>& benchmarks, const Column& column) {
  return std::ranges::any_of(benchmarks, [&](const Benchmark& benchmark) {
    return std::ranges::any_of(
        benchmark.implementations,
        [&](const Implementation& implementation) { return column.covers(implementation.column); });
  });
}

}  // namespace

CaseExpansion::CaseExpansion(BuildContext& context, const std::vector<Operand>& operands)
    : context_(&context),
      request_(&context.request()),
      choice_{request_->size, parse_axes(request_->params)} {
  for (const Column& column : context.columns()) check_backend_name(column.backend, operands);
  for (const Operand& operand : operands) {
    if (operand.selector.column) check_backend_name(operand.selector.column->backend, operands);
  }
  if (!request_->threads.empty()) threads_ = parse_sweep("--threads", request_->threads);
  check_thread_counts(threads_);
  if (operands.size() == 1) check_case_count(count_combinations(choice_.params));
}

ParamChoice CaseExpansion::choice_for(const Benchmark& benchmark) const {
  ParamChoice choice = choice_;
  choice.params.insert(benchmark.selector.params.begin(), benchmark.selector.params.end());
  return choice;
}

bool CaseExpansion::takes(const Benchmark& benchmark, const Implementation& implementation) const {
  const std::optional<Column>& named = benchmark.selector.column;
  const bool in_variant =
      request_->variant.empty() || request_->variant == implementation.column.variant;
  return in_variant && (named && context_->columns().empty()
                            ? *named == implementation.column
                            : is_chosen(context_->columns(), implementation.column));
}

Axes CaseExpansion::run_axes(const Benchmark& benchmark,
                             const Implementation& implementation) const {
  Axes axes;
  const Axes& named = benchmark.selector.params;
  if (implementation.has_threads && !benchmark.info.params.contains(threads_param)) {
    if (named.contains(threads_param)) axes[threads_param] = named.at(threads_param);
    if (!threads_.empty()) axes[threads_param] = threads_;
    if (axes.contains(threads_param)) check_thread_counts(axes[threads_param]);
  }
  if (!driver_of(implementation.program).uses_harness) return axes;
  if (benchmark.declares(cache_param)) {
    if (request_->cache != "cold") return axes;
    throw UserError("--cache cold: {} has a parameter of its own named {}; rename that one",
                    benchmark.info.name, cache_param);
  }
  const Values cold{"cold"};
  if (request_->cache == "cold" || (named.contains(cache_param) && named.at(cache_param) == cold)) {
    axes[cache_param] = cold;
  }
  return axes;
}

void CaseExpansion::check_against(const Listing& listing) const {
  std::map<std::string, std::vector<const BenchmarkInfo*>> by_origin;
  std::vector<const BenchmarkInfo*> swept;
  swept.reserve(listing.sweeps.size());
  for (const BenchmarkInfo& entry : listing.sweeps) swept.push_back(&entry);
  std::vector<const BenchmarkInfo*> all = swept;
  for (const Benchmark& benchmark : listing.benchmarks) {
    all.push_back(&benchmark.info);
    by_origin.try_emplace(benchmark.origin, swept).first->second.push_back(&benchmark.info);
  }
  const std::string subject = join(request_->whats, " ");
  if (listing.benchmarks.empty())
    throw UserError("{}: it has no such benchmark; `paceline list` shows them", subject);
  check_choice(all, choice_, subject);
  for (const Benchmark& benchmark : listing.benchmarks) {
    const auto group = by_origin.extract(benchmark.origin);
    if (group) {
      check_choice(group.mapped(), {.params = without_run_params(benchmark.selector.params)},
                   benchmark.origin);
    }
  }

  Columns named = context_->columns();
  for (const Benchmark& benchmark : listing.benchmarks) {
    if (benchmark.selector.column && std::ranges::count(named, *benchmark.selector.column) == 0)
      named.push_back(*benchmark.selector.column);
  }
  for (const Column& column : named) {
    if (has_implementation_for(listing.benchmarks, column)) continue;
    throw UserError("{}: nothing in it runs on {}{}{}; it has {}", subject, column.backend,
                    column.variant.empty() ? "" : ":", column.variant,
                    columns_of(listing.benchmarks));
  }
}

void CaseExpansion::note_unmet_choices(const Benchmark& benchmark) const {
  if (!choice_.size.empty() && !has_size(benchmark.info, choice_.size)) {
    context_->console().note(
        fmt::format("{} has no size \"{}\", and keeps its defaults",
                    benchmark.is_built_in ? benchmark.info.name : benchmark.origin, choice_.size));
  }
  benchmark.kind->warn_of_unused_options(benchmark, *context_);
}

std::vector<CaseGroup> CaseExpansion::cases_of(const Listing& listing) const {
  // What failed to build may be what the options were meant for.
  if (listing.failures.empty()) check_against(listing);

  // All are counted before any is spelt out.
  std::vector<CaseGroup> groups;
  std::vector<Axes> sweeps;
  double count = 0;
  for (const Benchmark& benchmark : listing.benchmarks) {
    note_unmet_choices(benchmark);
    const Axes own = chosen_axes(benchmark.info, choice_for(benchmark));
    for (const Implementation& implementation : benchmark.implementations) {
      if (!takes(benchmark, implementation)) continue;
      Axes& axes = sweeps.emplace_back(run_axes(benchmark, implementation));
      axes.insert(own.begin(), own.end());
      check_case_count(count += count_combinations(axes));
      groups.push_back({&benchmark, &implementation});
    }
  }

  std::unordered_set<std::string> seen;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const BenchmarkInfo& info = groups[i].benchmark->info;
    const Column& column = groups[i].column();
    for (Params& params : expand_axes(info, sweeps[i])) {
      params.insert(info.fixed_params.begin(), info.fixed_params.end());
      CaseId id{info.name, std::move(params), column.backend, column.variant};
      if (seen.insert(id.name()).second) groups[i].cases.push_back(std::move(id));
    }
  }
  if (seen.empty() && listing.failures.empty()) {
    throw UserError("{}: the options leave no case; it has {}", join(request_->whats, " "),
                    columns_of(listing.benchmarks));
  }
  return groups;
}

}  // namespace paceline
