#include "output/figures/choice.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "analysis/transfer_study.hpp"
#include "model/error.hpp"
#include "output/figures/kinds.hpp"
#include "output/figures/plotted_cases.hpp"
#include "output/tables/terminal_text.hpp"

namespace paceline {
namespace {

constexpr const char* ratios_kind = "ratios";
constexpr const char* needs_transfers = "a run of `transfer`, or one of Brook's .pts files";

struct FigureKind {
  std::string_view name;
  Figures (*draw)(const PlottedCases&, const PlotOptions&);
  std::string_view needs;  // for the error when there is nothing to draw
  bool is_of_transfers = false;
};

constexpr std::array figure_kinds{
    FigureKind{"time", time_figures, "a number that is swept, as in -p n=1Ki..16Mi:x4"},
    FigureKind{"throughput", throughput_figures, "a sweep of cases that declare bytes or flops"},
    FigureKind{"speedup", speed_up_figures, "two back ends, one of them serial or --relative-to"},
    FigureKind{"bars", value_bar_figures, "a case that is ok"},
    FigureKind{"roofline", roofline_figures,
               "cases that declare bytes and flops, and that ran after `paceline probe`"},
    FigureKind{"distribution", distribution_figures, "a case with five samples or more"},
    FigureKind{"mflops", mflops_figures, needs_transfers, true},
    FigureKind{"launch", launch_figures, needs_transfers, true},
    FigureKind{"breakdown", breakdown_figures, needs_transfers, true},
    FigureKind{"bandwidth", bandwidth_figures, needs_transfers, true},
    FigureKind{"kernel-time", kernel_time_figures, needs_transfers, true},
    FigureKind{ratios_kind, nullptr, "a comparison with a ratio in it"},
    FigureKind{history_kind, nullptr, "`paceline history`"},
};

const FigureKind& kind_named(std::string_view name) {
  return *std::ranges::find(figure_kinds, name, &FigureKind::name);
}

bool append_figures(Figures& figures, std::string_view kind, Figures more) {
  for (Figure& figure : more) {
    figure.kind = kind;
    figures.push_back(std::move(figure));
  }
  return !more.empty();
}

// The cases that are in no sweep, and the largest of each sweep if `with_largest`.
PlottedCases outside_sweeps(const PlottedCases& cases, const PlotOptions& options,
                            bool with_largest) {
  std::set<const PlottedCase*> swept;
  for (const SweptCases& sweep : find_sweeps(cases, options)) {
    for (const SweptSeries& series : sweep.series) {
      for (const auto& [x, each] : series.cases) swept.insert(each);
      if (with_largest) swept.erase(series.cases.rbegin()->second);
    }
  }
  PlottedCases rest;
  for (const PlottedCase& each : cases) {
    if (!swept.contains(&each)) rest.push_back(each);
  }
  return rest;
}

void add_supported_figures(PlottedCases cases, const PlotOptions& options, Figures& figures) {
  const auto add = [&](std::string_view kind, const PlottedCases& chosen) {
    return !chosen.empty() && append_figures(figures, kind, kind_named(kind).draw(chosen, options));
  };
  bool has_study = false;
  for (const FigureKind& kind : figure_kinds) {
    if (kind.is_of_transfers) has_study = add(kind.name, cases) || has_study;
  }
  std::erase_if(cases, [&](const PlottedCase& each) {
    return has_study && is_transfer_case(each.result->id);
  });
  if (cases.empty()) return;

  add("time", cases);
  if (options.relative_to.empty()) add("throughput", cases);
  const bool is_relative_to_column = options.relative_to.empty() || options.series.empty();
  if (!is_relative_to_column || !add("speedup", outside_sweeps(cases, options, true)))
    add("bars", outside_sweeps(cases, options, false));
  add("roofline", cases);
  const auto is_first_row = [&](const PlottedCase& each) { return each.row() == cases[0].row(); };
  if (std::ranges::all_of(cases, is_first_row)) add("distribution", cases);
}

std::string without_hyphens(std::string text) {
  std::erase(text, '-');
  return text;
}

}  // namespace

Strings figure_kind_names() {
  Strings names;
  for (const FigureKind& kind : figure_kinds) names.emplace_back(kind.name);
  return names;
}

std::string parse_plot_kind(const std::string& name) {
  const Strings known = figure_kind_names();
  for (const std::string& kind : known) {
    if (without_hyphens(lower_case(name)) == without_hyphens(kind)) return kind;
  }
  throw UserError("--plot {}: the kinds are {}", name, join(known));
}

Figures choose_figures(const std::vector<Record>& records, const PlotOptions& options) {
  Figures figures;
  for (const Record& record : records) {
    const auto* comparison = std::get_if<Comparison>(&record);
    if (comparison && (options.kind.empty() || options.kind == ratios_kind))
      append_figures(figures, ratios_kind, ratio_figures(*comparison));
  }
  const PlottedCases cases = plotted_cases(records);
  if (options.kind.empty()) {
    add_supported_figures(cases, options, figures);
  } else {
    const FigureKind& kind = kind_named(options.kind);
    if (kind.draw && !cases.empty()) append_figures(figures, kind.name, kind.draw(cases, options));
    if (figures.empty()) throw UserError("--plot {} needs {}", kind.name, kind.needs);
  }
  apply_title(figures, options.title);
  return figures;
}

void apply_title(Figures& figures, const std::string& title) {
  if (title.empty()) return;
  for (Figure& figure : figures) {
    if (figures.size() > 1) figure.subtitle = join_present({figure.title, figure.subtitle}, "; ");
    figure.title = printable(title);
  }
}

void number_figures(Figures& figures) {
  for (std::size_t i = 0; i < figures.size() && figures.size() > 1; ++i)
    figures[i].title += fmt::format(" ({} of {})", i + 1, figures.size());
}

}  // namespace paceline
