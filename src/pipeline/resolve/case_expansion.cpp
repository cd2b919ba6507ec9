#include "pipeline/resolve/case_expansion.hpp"

#include <algorithm>
#include <unordered_set>

#include "kinds/futhark/backends.hpp"
#include "model/error.hpp"
#include "suite/sweep.hpp"
#include "toolchains/backends.hpp"

namespace paceline {
namespace {

constexpr std::int64_t most_threads = 4096;

void check_backend_name(const std::string& name, const std::vector<Operand>& operands) {
  if (find_backend(name) != nullptr || name == gbench_driver || name == command_driver) return;
  const auto futharks = std::ranges::count(operands, Operand::Kind::futhark, &Operand::kind);
  if (futharks > 0 && find_futhark_backend(name) != nullptr) return;
  Strings known = futharks > 0 && futharks == std::ssize(operands) ? Strings{} : backend_names();
  for (const FutharkBackend& backend : futhark_backends()) {
    if (futharks > 0 && std::ranges::count(known, backend.name) == 0) {
      known.emplace_back(backend.name);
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

std::string columns_of(const std::vector<Offer>& offers) {
  Strings names;
  for (const Offer& offer : offers) {
    for (const Way& way : offer.ways) {
      const std::string name =
          CaseId{.backend = way.column.backend, .variant = way.column.variant}.column();
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return join(names);
}

bool has_way_for(const std::vector<Offer>& offers, const Column& column) {
  return std::ranges::any_of(offers, [&](const Offer& offer) {
    return std::ranges::any_of(offer.ways,
                               [&](const Way& way) { return column.covers(way.column); });
  });
}

}  // namespace

CaseExpansion::CaseExpansion(const Request& request, const std::vector<Operand>& operands)
    : request_(&request),
      columns_(parse_columns(request.backends)),
      choice_{request.size, parse_axes(request.params)} {
  for (const Column& column : columns_) check_backend_name(column.backend, operands);
  for (const Operand& operand : operands) {
    if (operand.selector.column) check_backend_name(operand.selector.column->backend, operands);
  }
  if (!request.threads.empty()) threads_ = parse_sweep("--threads", request.threads);
  check_thread_counts(threads_);
  if (operands.size() == 1) check_case_count(count_combinations(choice_.params));
}

ParamChoice CaseExpansion::choice_for(const Offer& offer) const {
  ParamChoice choice = choice_;
  choice.params.insert(offer.selector.params.begin(), offer.selector.params.end());
  return choice;
}

bool CaseExpansion::takes(const Offer& offer, const Way& way) const {
  const std::optional<Column>& named = offer.selector.column;
  const bool in_variant = request_->variant.empty() || request_->variant == way.column.variant;
  return in_variant &&
         (named && columns_.empty() ? *named == way.column : is_chosen(columns_, way.column));
}

Axes CaseExpansion::run_axes(const Offer& offer, const Way& way) const {
  Axes axes;
  const bool is_native = way.program.driver == native_driver;
  const Axes& named = offer.selector.params;
  const bool has_threads = way.futhark ? find_futhark_backend(way.column.backend)->has_threads
                                       : is_native && way.column.backend == "omp";
  if (has_threads && !offer.info.params.contains(threads_param)) {
    if (named.contains(threads_param)) axes[threads_param] = named.at(threads_param);
    if (!threads_.empty()) axes[threads_param] = threads_;
    if (axes.contains(threads_param)) check_thread_counts(axes[threads_param]);
  }
  if (!is_native) return axes;
  if (offer.declares(cache_param)) {
    if (request_->cache != "cold") return axes;
    throw UserError("--cache cold: {} has a parameter of its own named {}; rename that one",
                    offer.info.name, cache_param);
  }
  const Values cold{"cold"};
  if (request_->cache == "cold" || (named.contains(cache_param) && named.at(cache_param) == cold)) {
    axes[cache_param] = cold;
  }
  return axes;
}

void CaseExpansion::check_against(const Offers& offers) const {
  std::map<std::string, std::vector<const BenchmarkInfo*>> by_origin;
  std::vector<const BenchmarkInfo*> swept;
  swept.reserve(offers.swept_entries.size());
  for (const BenchmarkInfo& entry : offers.swept_entries) swept.push_back(&entry);
  std::vector<const BenchmarkInfo*> all = swept;
  for (const Offer& offer : offers.benchmarks) {
    all.push_back(&offer.info);
    by_origin.try_emplace(offer.origin, swept).first->second.push_back(&offer.info);
  }
  const std::string subject = join(request_->whats, " ");
  if (offers.benchmarks.empty())
    throw UserError("{}: it has no such benchmark; `paceline list` shows them", subject);
  check_choice(all, choice_, subject);
  for (const Offer& offer : offers.benchmarks) {
    const auto group = by_origin.extract(offer.origin);
    if (group) {
      check_choice(group.mapped(), {.params = without_run_params(offer.selector.params)},
                   offer.origin);
    }
  }

  Columns named = columns_;
  for (const Offer& offer : offers.benchmarks) {
    if (offer.selector.column && std::ranges::count(named, *offer.selector.column) == 0)
      named.push_back(*offer.selector.column);
  }
  for (const Column& column : named) {
    if (has_way_for(offers.benchmarks, column)) continue;
    throw UserError("{}: nothing in it runs on {}{}{}; it has {}", subject, column.backend,
                    column.variant.empty() ? "" : ":", column.variant,
                    columns_of(offers.benchmarks));
  }
}

void CaseExpansion::note_unmet_choices(const Offer& offer, Console& console) const {
  if (!choice_.size.empty() && !has_size(offer.info, choice_.size)) {
    console.note(fmt::format("{} has no size \"{}\", and keeps its defaults",
                             offer.is_built_in ? offer.info.name : offer.origin, choice_.size));
  }
  if (offer.ways.front().futhark) return;  // its offer says what does not reach it
  const bool is_native = offer.ways.front().program.driver == native_driver;
  if (!is_native && (request_->cache == "cold" || !threads_.empty())) {
    console.warn(fmt::format(
        "--cache and --threads do not reach {}, which is no paceline benchmark", offer.origin));
  }
  if (is_native && !request_->program_arguments.empty()) {
    console.warn(
        fmt::format("{} takes no arguments after --; set its parameters with -p", offer.origin));
  }
}

std::vector<SelectedCase> CaseExpansion::cases_of(const Offers& offers, Console& console) const {
  // What failed to build may be what the options were meant for.
  if (offers.failures.empty()) check_against(offers);

  struct Sweep {
    std::size_t offer;
    std::size_t way;
    Axes axes;
  };
  std::vector<Sweep> sweeps;
  double count = 0;
  for (std::size_t index = 0; index < offers.benchmarks.size(); ++index) {
    const Offer& offer = offers.benchmarks[index];
    note_unmet_choices(offer, console);
    const Axes own = chosen_axes(offer.info, choice_for(offer));
    for (std::size_t way = 0; way < offer.ways.size(); ++way) {
      if (!takes(offer, offer.ways[way])) continue;
      Axes axes = run_axes(offer, offer.ways[way]);
      axes.insert(own.begin(), own.end());
      check_case_count(count += count_combinations(axes));
      sweeps.push_back({index, way, std::move(axes)});
    }
  }

  std::vector<SelectedCase> cases;
  std::unordered_set<std::string> seen;
  for (const auto& [index, way, axes] : sweeps) {
    const Offer& offer = offers.benchmarks[index];
    const Column& column = offer.ways[way].column;
    for (Params& params : expand_axes(offer.info, axes)) {
      params.insert(offer.fixed_params.begin(), offer.fixed_params.end());
      CaseId id{offer.info.name, std::move(params), column.backend, column.variant};
      if (seen.insert(id.name()).second) cases.push_back({std::move(id), index, way});
    }
  }
  if (cases.empty() && offers.failures.empty()) {
    throw UserError("{}: the options leave no case; it has {}", join(request_->whats, " "),
                    columns_of(offers.benchmarks));
  }
  return cases;
}

}  // namespace paceline
