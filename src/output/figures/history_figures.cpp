// A case's value against the date, with a line for each name and machine.
#include <fmt/format.h>

#include "output/figures/axes.hpp"
#include "output/figures/choice.hpp"
#include "output/figures/kinds.hpp"
#include "output/tables/terminal_text.hpp"

namespace paceline {
namespace {

constexpr std::size_t most_marked_runs = 60;

// The medians between the steps, as one stair.
Series levels_of(const History& history, const HistoryLine& line) {
  const auto date = [&](std::size_t at) { return history.runs[line.runs[at]].seconds; };
  Series levels{"", Shape::line, {colours::grey, 0, 1}, {{date(0), line.steps.front().before}}};
  for (const Step& step : line.steps) {
    const double between = (date(step.at - 1) + date(step.at)) / 2;
    levels.points.push_back({between, step.before});
    levels.points.push_back({between, step.after});
  }
  levels.points.push_back({date(line.runs.size() - 1), line.steps.back().after});
  return levels;
}

}  // namespace

Figure history_figure(const History& history, const CaseHistory& each) {
  const Better better = each.metric.better;
  Figure figure{
      .kind = history_kind,
      .title = printable(each.id.name()),
      .subtitle = better == Better::unknown ? "" : fmt::format("{} is better", to_string(better)),
      .cases = {each.id.name()}};
  for (const HistoryLine& line : each.lines) {
    Series& series = figure.series.emplace_back(
        Series{printable(history.tracks[line.track].label()),
               line.values.size() > most_marked_runs ? Shape::line : Shape::marked_line,
               numbered_pen(line.track)});
    for (std::size_t i = 0; i < line.values.size(); ++i)
      series.points.push_back({history.runs[line.runs[i]].seconds, line.values[i]});
  }
  for (const HistoryLine& line : each.lines) {
    if (!line.steps.empty()) figure.series.push_back(levels_of(history, line));
  }
  if (figure.series.size() > each.lines.size())
    figure.series.back().label = "medians between steps";

  // At least twice the margin each way, so that a steady case looks steady.
  Extent values = extent_along_y(figure);
  const double middle = (values.low + values.high) / 2;
  values.include(middle * (1 - std::min(2 * history.margin, 0.5)));
  values.include(middle * (1 + std::min(2 * history.margin, 0.5)));
  figure.x = date_axis(extent_along_x(figure));
  figure.y = linear_axis(each.metric.name, each.metric.unit, values);
  return figure;
}

}  // namespace paceline
