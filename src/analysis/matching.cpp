#include "analysis/matching.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

#include "model/secret_syntax.hpp"
#include "model/units.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

// Where and how a case ran, as opposed to what it computed.
struct Axis {
  const char* name;
  const std::string& (*of)(const Result&);
};

constexpr auto matching_axes = std::to_array<Axis>({
    {"backend", [](const Result& result) -> const std::string& { return result.id.backend; }},
    {"variant", [](const Result& result) -> const std::string& { return result.id.variant; }},
    {"machine", [](const Result& result) -> const std::string& { return result.machine; }},
});

std::optional<std::string> only_value(const Run& run, Axis axis) {
  if (run.results.empty()) return {};
  const std::string& first = axis.of(run.results.front());
  const auto agrees = [&](const Result& result) { return axis.of(result) == first; };
  return std::ranges::all_of(run.results, agrees) ? std::optional(first) : std::nullopt;
}

std::string matching_key(const Result& result, const Settings& ignored) {
  std::string key = result.id.row();
  for (const Axis& axis : matching_axes) {
    key += '\0';
    if (!ignored.contains(axis.name)) key += axis.of(result);
  }
  return key;
}

// Masks are numbered in the order in which a command meets the values.
bool may_number_masks_differently(const Run& one, const Run& other) {
  const auto is_numbered = [](const Result& result) { return highest_mask(result.id.row()) > 1; };
  return one.about.selection != other.about.selection &&
         (std::ranges::any_of(one.results, is_numbered) ||
          std::ranges::any_of(other.results, is_numbered));
}

void match_masks(const Run& base, const Run& next, Matching& matching) {
  const bool is_refused = may_number_masks_differently(base, next);
  for (MatchedCase& matched : matching.cases) {
    if (matched.base.empty() || matched.next.empty()) continue;
    if (highest_mask(matched.next.front()->id.row()) == 0) continue;
    matched.mask = is_refused ? MaskMatch::refused : MaskMatch::assumed;
    if (is_refused) matched.base.clear();
  }
}

using CasePlaces = std::unordered_map<std::string, std::size_t>;

// An axis that is ignored between the sides still counts here: the history is the base's own.
void attach_history(const Run& earlier, const Run& base, const CasePlaces& places,
                    Matching& matching) {
  const bool mixes_masks = may_number_masks_differently(earlier, base);
  std::vector<bool> seen(matching.cases.size());
  for (const Result& result : earlier.results) {
    const auto found = places.find(matching_key(result, matching.base_settings));
    if (found == places.end()) continue;
    MatchedCase& matched = matching.cases[found->second];
    if (mixes_masks && matched.mask != MaskMatch::none) continue;
    const auto is_as_in_base = [&](Axis axis) {
      return axis.of(result) == axis.of(*matched.base.front());
    };
    if (matched.base.empty() || !std::ranges::all_of(matching_axes, is_as_in_base)) continue;
    if (!seen[found->second]) matched.history.emplace_back();
    seen[found->second] = true;
    matched.history.back().push_back(&result);
  }
}

}  // namespace

Matching match_cases(const Run& base, const Run& next, const std::vector<Run>& history) {
  Matching matching;
  for (const Axis& axis : matching_axes) {
    const auto in_base = only_value(base, axis);
    const auto in_next = only_value(next, axis);
    if (!in_base || !in_next || in_base == in_next) continue;
    matching.base_settings[axis.name] = *in_base;
    matching.next_settings[axis.name] = *in_next;
  }

  CasePlaces places;
  const auto case_of = [&](const Result& result) -> MatchedCase& {
    const auto [found, is_new] =
        places.try_emplace(matching_key(result, matching.base_settings), matching.cases.size());
    if (is_new) matching.cases.emplace_back();
    return matching.cases[found->second];
  };
  for (const Result& result : next.results) case_of(result).next.push_back(&result);
  for (const Result& result : base.results) case_of(result).base.push_back(&result);
  match_masks(base, next, matching);
  for (const Run& earlier : history) attach_history(earlier, base, places, matching);
  return matching;
}

std::optional<Metric> pooled_metric(const Repetitions& repetitions, const std::string& name) {
  std::optional<Metric> pooled;
  bool is_repeated = false;
  for (const Result* result : repetitions) {
    const Metric* metric = result->metric(name);
    if (result->status != Status::ok || !metric) continue;
    is_repeated = pooled.has_value();
    if (!pooled) pooled = Metric{name, metric->unit, metric->better, metric->value};
    const double factor = conversion_factor(metric->unit, pooled->unit).value_or(no_value);
    if (metric->samples.empty()) pooled->samples.push_back(metric->value * factor);
    for (const double sample : metric->samples) pooled->samples.push_back(sample * factor);
    std::ranges::copy(metric->processes, std::back_inserter(pooled->processes));
  }
  if (!pooled) return {};
  std::erase_if(pooled->samples, [](double sample) { return !std::isfinite(sample); });
  if (is_repeated) pooled->value = median(pooled->samples);
  return pooled;
}

}  // namespace paceline
