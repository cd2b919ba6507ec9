// A history's part of a page.
#include <fmt/format.h>

#include "output/exports/history_report.hpp"
#include "output/figures/axes.hpp"
#include "output/figures/kinds.hpp"
#include "output/pages/page.hpp"
#include "output/tables/numbers.hpp"

namespace paceline {
namespace {

// A million points must open at once, so a line is one string until it is drawn: its values, each
// with "RUN:" before it unless it is of the run after the last one's.
std::string packed_values(const HistoryLine& line, double unit_size) {
  std::string packed;
  for (std::size_t i = 0; i < line.values.size(); ++i) {
    if (i > 0) packed += ',';
    if (line.runs[i] != (i > 0 ? line.runs[i - 1] + 1 : 0))
      packed += fmt::format("{}:", line.runs[i]);
    fmt::format_to(std::back_inserter(packed), "{:.7g}", line.values[i] / unit_size);
  }
  return packed;
}

Json packed_figure(const History& history, const CaseHistory& each) {
  Figure figure = history_figure(history, each);
  for (std::size_t i = 0; i < each.lines.size(); ++i) figure.series[i].points.clear();
  Json json = figure_json(figure);
  for (std::size_t i = 0; i < each.lines.size(); ++i) {
    const HistoryLine& line = each.lines[i];
    const ShownUnit unit = shown_unit(each.metric.unit, line.values.back());
    json["series"][i]["packed"] = {{"values", packed_values(line, unit.size)},
                                   {"unit", unit.name},
                                   {"unitSize", unit.size},
                                   {"csv", line_csv(history, each, line)}};
  }
  return json;
}

Json steps_json(const std::vector<HistoryStep>& steps) {
  FindingsTable table = steps_table(steps);
  Json rows = Json::array();
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const HistoryStep& each = steps[i];
    const std::string command = std::exchange(table.rows[i].note, "");
    Json& row = rows.emplace_back(
        row_json(table.rows[i], each.of->id.name(),
                 {{3, each.step.before}, {4, each.step.after}, {5, each.ratio()}}));
    if (!command.empty()) row["command"] = command;
    if (!range_link(each).empty()) row["link"] = range_link(each);
  }
  return table_json(table.title, table.columns, std::move(rows));
}

Json newest_json(const History& history) {
  Json rows = Json::array();
  for (const CaseHistory& each : history.cases) {
    for (const HistoryLine& line : each.lines) {
      const Provenance& about = history.runs[line.runs.back()].about;
      const TextRow text{{printable(each.id.name()), history.tracks[line.track].label(),
                          std::to_string(line.runs.size()), std::to_string(line.steps.size()),
                          format_quantity(line.values.back(), each.metric.unit),
                          about.started.substr(0, 10), about.revision.substr(0, 16)}};
      Json& row = rows.emplace_back(
          row_json(text, each.id.name(),
                   {{2, line.runs.size()}, {3, line.steps.size()}, {4, line.values.back()}}));
      if (!each.command.empty()) row["command"] = each.command;
      if (!commit_link(about).empty()) row["link"] = commit_link(about);
    }
  }
  return table_json(
      "Newest values",
      {{"case"}, {"line"}, {"runs", true}, {"steps", true}, {"newest", true}, {"date"}, {"commit"}},
      std::move(rows));
}

}  // namespace

void add_history(PageContent& content, const History& history) {
  const std::string dates = fmt::format("From {} to {}.", history.runs.front().about.started,
                                        history.runs.back().about.started);
  content.summaries.push_back({history_headline(history), {dates, history_method(history)}});
  if (const auto steps = list_steps(history); !steps.empty())
    content.findings.push_back(steps_json(steps));
  content.tables.push_back(newest_json(history));
  for (const HistoryRun& run : history.runs) {
    content.timeline.push_back(
        {{"seconds", run.seconds},
         {"note", join_present({run.about.started, run.about.revision}, ", ")},
         {"link", commit_link(run.about)},
         {"csv", run_csv(run)}});
  }
  std::map<std::size_t, std::uint32_t> newest_runs;  // by track
  for (const CaseHistory& each : history.cases) {
    content.figures.push_back(packed_figure(history, each));
    for (const HistoryLine& line : each.lines)
      newest_runs[line.track] = std::max(newest_runs[line.track], line.runs.back());
  }
  for (const auto& [track, run] : newest_runs) {
    add_details(content, "The newest run of " + history.tracks[track].label(),
                history.runs[run].about);
  }
  content.downloads.push_back(
      {{"file", "history.csv"}, {"text", history_csv_heading}, {"hasTimeline", true}});
}

}  // namespace paceline
