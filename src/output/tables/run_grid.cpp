#include "output/tables/run_grid.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <functional>
#include <span>
#include <tuple>
#include <unordered_map>

#include "backends/backend.hpp"

namespace paceline {
namespace {

constexpr std::array variant_order{portable_variant, "tuned", "vendor"};

// Machine, back end and variant. Unknown back ends and variants come last, by name.
using ColumnKey = std::tuple<std::string_view, std::ptrdiff_t, std::string_view, std::ptrdiff_t,
                             std::string_view>;

ColumnKey column_key(const Result& result) {
  const CaseId& id = result.id;
  const auto backends = all_backends();
  return {result.machine,
          std::ranges::find(backends, id.backend, &Backend::name) - backends.begin(), id.backend,
          std::ranges::find(variant_order, id.variant) - variant_order.begin(), id.variant};
}

// Name, value as a number, and value as text. Other tools give numbers as text too.
using ParamKey = std::tuple<std::string_view, double, std::string>;

ParamKey param_key(const std::string& name, const Value& value) {
  const std::string text = to_string(value);
  double number = HUGE_VAL;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return {name, std::isnan(number) ? HUGE_VAL : number, text};
}

struct PlacedResult {
  std::size_t benchmark = 0;
  std::vector<ParamKey> params;  // all but threads
  ParamKey threads;
  GridCell cell;

  auto work() const { return std::tie(benchmark, params); }
  auto place() const { return std::tie(benchmark, params, threads, cell.column); }
  auto order() const { return std::tie(benchmark, params, threads, cell.column, cell.result); }
};

std::map<ColumnKey, std::size_t> number_columns(const Run& run, Strings& headings) {
  std::map<ColumnKey, const Result*> examples;
  for (const Result& result : run.results) examples.emplace(column_key(result), &result);
  const bool several_machines = std::ranges::any_of(
      run.results, [&](const Result& each) { return each.machine != run.results[0].machine; });
  std::map<ColumnKey, std::size_t> numbers;
  for (const auto& [key, result] : examples) {
    numbers[key] = headings.size();
    headings.push_back(result->id.column() + (several_machines ? "@" + result->machine : ""));
  }
  return numbers;
}

std::vector<PlacedResult> place_results(const Run& run,
                                        const std::map<ColumnKey, std::size_t>& columns) {
  std::unordered_map<std::string_view, std::size_t> benchmarks;
  std::vector<PlacedResult> placed;
  placed.reserve(run.results.size());
  for (const Result& result : run.results) {
    PlacedResult& each = placed.emplace_back();
    each.benchmark = benchmarks.try_emplace(result.id.benchmark, benchmarks.size()).first->second;
    each.cell = {columns.at(column_key(result)), &result};
    for (const auto& [name, value] : result.id.params) {
      (name == threads_param ? each.threads : each.params.emplace_back()) = param_key(name, value);
    }
  }
  std::ranges::sort(placed, {}, &PlacedResult::order);
  return placed;
}

// `same_work` differ only in column and number of threads.
void link_serial_cases(std::span<PlacedResult> same_work) {
  std::map<std::string_view, const Result*> latest_serial;  // by machine
  for (PlacedResult& each : same_work) {
    const Result& result = *each.cell.result;
    const Result*& serial = latest_serial[result.machine];
    if (result.id.backend == reference_backend().name && result.id.variant == portable_variant)
      serial = &result;
    each.cell.reference = serial;
  }
}

// Among several cases of the column, one on the same machine is taken, and then one with the same
// threads. Where that leaves a choice, any speed-up would be a guess.
void link_to_column(std::span<PlacedResult> same_work, const std::string& column) {
  for (PlacedResult& each : same_work) {
    std::vector<const PlacedResult*> candidates;
    for (const PlacedResult& other : same_work) {
      if (is_in_column(other.cell.result->id, other.cell.result->machine, column))
        candidates.push_back(&other);
    }
    const auto prefer = [&](auto is_alike) {
      if (std::ranges::any_of(candidates, is_alike))
        std::erase_if(candidates, std::not_fn(is_alike));
    };
    prefer([&](const PlacedResult* other) {
      return other->cell.result->machine == each.cell.result->machine;
    });
    prefer([&](const PlacedResult* other) { return other->threads == each.threads; });
    if (candidates.size() == 1) each.cell.reference = candidates.front()->cell.result;
  }
}

void add_grid_rows(std::span<const PlacedResult> same_work, std::vector<GridRow>& rows) {
  std::size_t first_row = rows.size();
  std::size_t repeat = 0;
  const PlacedResult* previous = nullptr;
  for (const PlacedResult& each : same_work) {
    if (previous && previous->threads != each.threads) first_row = rows.size();
    repeat = previous && previous->place() == each.place() ? repeat + 1 : 0;
    if (first_row + repeat == rows.size()) rows.emplace_back();
    rows[first_row + repeat].cells.push_back(each.cell);
    previous = &each;
  }
}

}  // namespace

bool is_in_column(const CaseId& id, const std::string& machine, const std::string& column) {
  const std::string wanted = lower_case(column);
  return std::ranges::any_of(
      Strings{id.column(), id.backend + ":" + id.variant}, [&](const std::string& name) {
        return wanted == lower_case(name) || wanted == lower_case(name + "@" + machine);
      });
}

RunGrid arrange_run(const Run& run, const std::string& relative_to) {
  RunGrid grid;
  const std::string reference(relative_to.empty() ? reference_backend().name : relative_to);
  const auto is_reference = [&](const Result& result) {
    return result.main_metric() && is_in_column(result.id, result.machine, reference);
  };
  if (std::ranges::any_of(run.results, is_reference)) grid.reference = reference;
  std::vector<PlacedResult> placed = place_results(run, number_columns(run, grid.columns));
  for (auto first = placed.begin(); first != placed.end();) {
    const auto last = std::find_if(first, placed.end(), [&](const PlacedResult& each) {
      return each.work() != first->work();
    });
    if (relative_to.empty()) {
      link_serial_cases({first, last});
    } else {
      link_to_column({first, last}, relative_to);
    }
    add_grid_rows({first, last}, grid.rows);
    first = last;
  }
  return grid;
}

bool is_native_backend(const std::string& backend) {
  return find_backend(backend) != nullptr;
}

}  // namespace paceline
