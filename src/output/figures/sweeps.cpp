// Sorts cases into sweeps: those that differ only in a size and in their series.
#include <algorithm>
#include <set>

#include "model/error.hpp"
#include "model/grouping.hpp"
#include "output/figures/plotted_cases.hpp"
#include "output/tables/run_grid.hpp"
#include "output/tables/terminal_text.hpp"

namespace paceline {
namespace {

using CaseList = std::vector<const PlottedCase*>;

constexpr std::size_t most_benchmarks_together = 7;

void check_key(const char* option, const std::string& key, const PlottedCases& cases,
               std::set<std::string> known) {
  for (const PlottedCase& each : cases) {
    for (const auto& [name, value] : each.params) known.insert(name);
  }
  if (key.empty() || known.contains(key)) return;
  throw UserError("{} {}: the cases have {}", option, key,
                  known.empty() ? "no parameters" : join({known.begin(), known.end()}));
}

// The number with the most values. Threads are the last resort.
std::string widest_param(const CaseList& cases) {
  std::map<std::string, std::set<double>> values;
  for (const PlottedCase* each : cases) {
    for (const auto& [name, text] : each->params) {
      if (const auto number = each->number(name)) values[name].insert(*number);
    }
  }
  std::erase_if(values, [](const auto& param) { return param.second.size() < 2; });
  if (values.size() > 1) values.erase(threads_param);
  const auto widest =
      std::ranges::max_element(values, {}, [](const auto& param) { return param.second.size(); });
  return widest == values.end() ? "" : widest->first;
}

// The parameters that change with x and only with it, as those of a named size do.
Strings params_tied_to(const std::string& x, const CaseList& cases) {
  Strings tied{x};
  for (const auto& [name, first] : cases.front()->params) {
    Settings by_x;
    bool follows = name != x;
    bool varies = false;
    for (const PlottedCase* each : cases) {
      const auto own = each->params.find(name);
      const std::string value = own == each->params.end() ? "" : own->second;
      follows = follows && by_x.emplace(each->params.at(x), value).first->second == value;
      varies = varies || value != first;
    }
    if (follows && varies) tied.push_back(name);
  }
  return tied;
}

struct Placement {
  std::string title;
  std::string series;
};

Placement place_case(const PlottedCase& each, const Strings& tied, const std::string& series_key,
                     bool names_column) {
  Settings rest = each.params;
  for (const std::string& name : tied) rest.erase(name);
  const auto take = [&](const std::string& name) {
    const auto node = rest.extract(name);
    return node ? name + "=" + node.mapped() : "";
  };
  const std::string column = names_column ? "on " + each.column : "";
  if (series_key == "benchmark") {
    return {join_present({params_text(rest), column}, " "), each.benchmark};
  }
  const bool is_param = each.params.contains(series_key);
  const std::string label =
      is_param ? take(series_key) : join_present({each.column, take(threads_param)}, ", ");
  return {join_present({each.benchmark, params_text(rest), is_param ? column : ""}, " "), label};
}

void add_sweeps(CaseList cases, const std::string& wanted_x, const std::string& series_key,
                std::vector<SweptCases>& sweeps) {
  const std::string x = wanted_x.empty() ? widest_param(cases) : wanted_x;
  std::erase_if(cases, [&](const PlottedCase* each) { return !each->number(x); });
  if (cases.empty()) return;
  const Strings tied = params_tied_to(x, cases);
  Strings x_names = tied;
  std::erase_if(x_names, [&](const std::string& name) {
    return std::ranges::any_of(
        cases, [&](const PlottedCase* each) { return each->number(name) != each->number(x); });
  });

  const bool names_column = std::ranges::any_of(cases, [&](const PlottedCase* each) {
    return each->column != cases[0]->column || is_native_backend(each->result->id.backend);
  });
  const auto place = [&](const PlottedCase* each) {
    return place_case(*each, tied, series_key, names_column);
  };
  const auto figure_of = [&](const PlottedCase* each) {
    return std::pair(place(each).title, each->metric().unit);
  };
  for (const auto& [figure, members] : group_in_order(cases, figure_of)) {
    SweptCases sweep{figure.first, x_names};
    const auto series_of = [&](const PlottedCase* each) { return place(each).series; };
    for (const auto& [label, points] : group_in_order(members, series_of)) {
      SweptSeries& series = sweep.series.emplace_back(SweptSeries{label});
      for (const PlottedCase* each : points) series.cases.emplace(each->number(x).value(), each);
    }
    const auto is_line = [](const SweptSeries& series) { return series.cases.size() > 1; };
    if (std::ranges::any_of(sweep.series, is_line)) sweeps.push_back(std::move(sweep));
  }
}

}  // namespace

std::vector<const PlottedCase*> SweptCases::all() const {
  CaseList cases;
  for (const SweptSeries& each : series) {
    for (const auto& [x, plotted] : each.cases) cases.push_back(plotted);
  }
  return cases;
}

std::vector<SweptCases> find_sweeps(const PlottedCases& cases, const PlotOptions& options) {
  check_key("--x", options.x, cases, {});
  check_key("--series", options.series, cases,
            {"backend", "variant", "machine", "run", "benchmark"});
  const CaseList all = pointers_to(cases);
  const auto benchmarks = group_in_order(all, &PlottedCase::benchmark);

  // Another tool's program has one column, and its benchmarks are what its user compares.
  const bool is_one_program =
      !all.empty() && all[0]->result->id.backend == gbench_driver &&
      std::ranges::all_of(all, [&](const auto* each) { return each->column == all[0]->column; });
  const bool joins_benchmarks =
      options.series == "benchmark" ||
      (options.series.empty() && is_one_program && benchmarks.size() <= most_benchmarks_together);
  std::vector<SweptCases> sweeps;
  if (joins_benchmarks) {
    std::map<std::string, CaseList> by_x;
    for (const auto& [name, members] : benchmarks) {
      CaseList& together = by_x[options.x.empty() ? widest_param(members) : options.x];
      together.insert(together.end(), members.begin(), members.end());
    }
    for (const auto& [x, members] : by_x) {
      if (!x.empty()) add_sweeps(members, x, "benchmark", sweeps);
    }
    return sweeps;
  }
  for (const auto& [name, members] : benchmarks)
    add_sweeps(members, options.x, options.series, sweeps);
  return sweeps;
}

}  // namespace paceline
