// A bar for each case: its speed-up over one column, or its own value.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "drivers/driver.hpp"
#include "model/grouping.hpp"
#include "output/figures/axes.hpp"
#include "output/figures/kinds.hpp"
#include "output/tables/numbers.hpp"
#include "output/tables/run_grid.hpp"
#include "output/tables/terminal_text.hpp"

namespace paceline {
namespace {

struct Bar {
  const PlottedCase* of;
  double value;
  std::string caption;
};

using Bars = std::vector<Bar>;

// A row's bars stay together, under its name.
Figure bar_figure(const Bars& bars, Shape shape, double start) {
  const bool has_groups = std::ranges::any_of(
      bars, [&](const Bar& bar) { return bar.of->column != bars.front().of->column; });
  Figure figure{.has_rows = true};
  Strings names;
  std::vector<const PlottedCase*> cases;
  std::map<std::string, Series> by_column;
  for (const Bar& bar : bars) {
    const bool starts_group = cases.empty() || cases.back()->row() != bar.of->row();
    if (has_groups && starts_group) names.push_back(bar.of->row());
    const CaseId& id = bar.of->result->id;
    const bool names_column = has_groups || is_native_backend(id.backend);
    by_column.try_emplace(bar.of->column, Series{"", shape, pen_of_column(id.column())})
        .first->second.points.push_back({.x = bar.value,
                                         .y = -static_cast<double>(names.size()),
                                         .low = start,
                                         .note = bar.of->note(),
                                         .caption = bar.caption});
    names.push_back(
        join_present({has_groups ? "" : bar.of->row(), names_column ? bar.of->column : ""}, ": "));
    cases.push_back(bar.of);
    figure.cases.push_back(id.name());
  }
  for (auto& [column, series] : by_column) figure.series.push_back(std::move(series));
  figure.y = row_axis(names);
  figure.subtitle = devices_text(cases);
  return figure;
}

std::vector<Bars> in_pages(const Bars& bars) {
  std::vector<Bars> pages;
  std::size_t rows = 0;
  for (const auto& [row, group] : group_in_order(bars, [](const Bar& b) { return b.of->row(); })) {
    const std::size_t needed = group.size() + (group.size() > 1 ? 1 : 0);
    if (pages.empty() || rows + needed > most_figure_rows) {
      pages.emplace_back();
      rows = 0;
    }
    pages.back().insert(pages.back().end(), group.begin(), group.end());
    rows += needed;
  }
  return pages;
}

Extent with_room_for_captions(Extent extent, bool is_log) {
  constexpr double room = 0.2;
  extent.high = is_log ? extent.high * std::max(std::pow(extent.high / extent.low, room), 1.02)
                       : extent.high + room * (extent.high - extent.low);
  return extent;
}

// What is the same work, whatever the column and the number of threads.
std::string work_of(PlottedCase each) {
  each.params.erase(threads_param);
  return each.row();
}

std::string reference_column(const PlottedCases& cases, const PlotOptions& options) {
  Strings columns;
  for (const auto& [column, members] : group_in_order(pointers_to(cases), &PlottedCase::column))
    columns.push_back(column);
  if (!options.relative_to.empty()) return find_reference(options.relative_to, columns);
  for (const PlottedCase& each : cases) {
    const Backend* like = backend_like(each.result->id.column());
    if (like != nullptr && like->is_reference) return each.column;
  }
  return "";
}

}  // namespace

Figures speed_up_figures(const PlottedCases& cases, const PlotOptions& options) {
  const std::string reference = reference_column(cases, options);
  std::map<std::string, const PlottedCase*> bases;
  for (const PlottedCase& each : cases) {
    if (each.column == reference) bases.emplace(work_of(each), &each);
  }
  Bars bars;
  for (const PlottedCase& each : cases) {
    const auto base = bases.find(work_of(each));
    if (base == bases.end() || base->second == &each) continue;
    const double speed_up = each.speed_up_over(*base->second);
    const std::string mark = std::max(each.doubt_mark(), base->second->doubt_mark());
    if (speed_up > 0) bars.push_back({&each, speed_up, format_number(speed_up) + "×" + mark});
  }
  Figures figures;
  for (const Bars& page : in_pages(bars)) {
    Figure& figure = figures.emplace_back(bar_figure(page, Shape::bar, 1));
    figure.title = printable("Speed-up over " + reference);
    figure.x = log_axis("speed-up", "×", with_room_for_captions(extent_along_x(figure), true));
    add_vertical_line(figure, 1, "", {});
  }
  number_figures(figures);
  return figures;
}

Figures value_bar_figures(const PlottedCases& cases, const PlotOptions& /*options*/) {
  constexpr double widest_linear_span = 50;
  Figures figures;
  const auto unit_of = [](const PlottedCase* each) { return each->metric().unit; };
  for (const auto& [unit, members] : group_in_order(pointers_to(cases), unit_of)) {
    Bars bars;
    for (const PlottedCase* each : members) {
      const double value = each->metric().value;
      bars.push_back({each, value, printable(format_quantity(value, unit)) + each->doubt_mark()});
    }
    for (const Bars& page : in_pages(bars)) {
      const auto [least, most] = std::ranges::minmax(page, {}, &Bar::value);
      // A bar's length means nothing on a logarithmic axis, so there it is a dot.
      const bool is_log = least.value > 0 && most.value > widest_linear_span * least.value;
      Figure& figure = figures.emplace_back(is_log ? bar_figure(page, Shape::dots, no_value)
                                                   : bar_figure(page, Shape::bar, 0));
      const Metric& metric = page.front().of->metric();
      figure.title = printable("Median " + metric.name);
      if (metric.better != Better::unknown)
        figure.title += fmt::format("; {} is better", to_string(metric.better));
      const Extent extent = with_room_for_captions(extent_along_x(figure), is_log);
      figure.x = (is_log ? log_axis : linear_axis)(metric.name, unit, extent);
    }
  }
  number_figures(figures);
  return figures;
}

}  // namespace paceline
