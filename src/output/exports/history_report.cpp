#include "output/exports/history_report.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "formats/result_json.hpp"
#include "model/error.hpp"
#include "output/exports/markdown.hpp"
#include "output/exports/writers.hpp"
#include "output/tables/numbers.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

// Each sign is the median of a stretch of runs. The height spans twice the margin at least, so that
// noise looks small.
std::string sparkline(const std::vector<double>& values, double margin) {
  constexpr std::array signs{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const std::size_t width = std::min<std::size_t>(values.size(), 24);
  std::vector<double> medians;
  for (std::size_t i = 0; i < width; ++i) {
    const std::size_t first = i * values.size() / width;
    medians.push_back(
        median(std::span(values).subspan(first, (i + 1) * values.size() / width - first)));
  }
  const auto [low, high] = std::ranges::minmax(medians);
  const double span = std::max(high - low, 4 * margin * std::abs(low));
  std::string line;
  for (const double each : medians) {
    const double share = (each - low) / span;
    line += signs.at(share > 0 ? std::lround(std::min(share, 1.0) * (signs.size() - 1)) : 0);
  }
  return line;
}

FindingsTable lines_table(const History& history) {
  FindingsTable table{
      "Cases", {{"case", false, true}, {"line"}, {"runs", true}, {"newest", true}, {"over time"}}};
  for (const CaseHistory& each : history.cases) {
    for (const HistoryLine& line : each.lines) {
      table.rows.push_back(
          {{printable(each.id.name()), printable(history.tracks[line.track].label()),
            std::to_string(line.values.size()),
            printable(format_quantity(line.values.back(), each.metric.unit)),
            sparkline(line.values, history.margin)}});
    }
  }
  return table;
}

// A command must stay on one line, to be pasted.
std::string history_tables(const History& history, Style style) {
  std::string text = terminal_findings(lines_table(history), style);
  FindingsTable steps = steps_table(list_steps(history));
  std::string commands;
  for (TextRow& row : steps.rows) {
    if (!row.note.empty()) commands += std::exchange(row.note, "") + "\n";
  }
  if (!steps.rows.empty()) text += terminal_findings(steps, style);
  if (!commands.empty())
    text += paragraph("", "To find the commits", style, Colour::bold) + commands + "\n";
  return text + paragraph("", history_headline(history) + ". " + history_method(history), style);
}

std::string history_markdown(const History& history) {
  std::string text = "**" + history_headline(history) + "**\n";
  const FindingsTable steps = steps_table(list_steps(history));
  const FindingsTable lines = lines_table(history);
  if (!steps.rows.empty()) text += "\n" + markdown_table(steps.columns, steps.rows);
  return text + markdown_fold(lines.title, markdown_table(lines.columns, lines.rows)) + "\n" +
         history_method(history) + "\n";
}

std::string history_csv(const History& history) {
  Strings runs;
  for (const HistoryRun& run : history.runs) runs.push_back(run_csv(run));
  std::string text = history_csv_heading;
  for (const CaseHistory& each : history.cases) {
    for (const HistoryLine& line : each.lines) {
      const std::string cells = line_csv(history, each, line);
      for (std::size_t i = 0; i < line.runs.size(); ++i)
        text += fmt::format("{},{},{}\n", cells, runs[line.runs[i]], line.values[i]);
    }
  }
  return text;
}

Json history_step_json(const HistoryStep& each) {
  return {{"case", each.of->id.name()},
          {"name", each.track->name},
          {"machine", each.track->machine},
          {"started", each.after->about.started},
          {"unit", each.of->metric.unit},
          {"before", each.step.before},
          {"after", each.step.after},
          {"ratio", each.ratio()},
          {"good", commit_of(each.before->about)},
          {"bad", commit_of(each.after->about)},
          {"bisect", bisect_line(each)}};
}

std::string history_json(const History& history) {
  Strings runs;
  for (const HistoryRun& run : history.runs) {
    runs.push_back(dump_json({{"name", run.about.name},
                              {"started", run.about.started},
                              {"revision", run.about.revision},
                              {"link", commit_link(run.about)}}));
  }
  Strings lines;
  for (const CaseHistory& each : history.cases) {
    for (const HistoryLine& line : each.lines) {
      Json json = each.id;
      json.update({{"name", history.tracks[line.track].name},
                   {"machine", history.tracks[line.track].machine},
                   {"metric", each.metric.name},
                   {"unit", each.metric.unit},
                   {"runs", line.runs},
                   {"values", line.values}});
      lines.push_back(dump_json(json));
    }
  }
  Strings steps;
  for (const HistoryStep& each : list_steps(history))
    steps.push_back(dump_json(history_step_json(each)));
  return fmt::format(
      R"({{"format": "paceline-history", "version": {}, "margin": {}, "false_alarm_rate": {},)"
      "\n \"steps\": [\n  {}\n ],\n \"runs\": [\n  {}\n ],\n \"lines\": [\n  {}\n ]}}\n",
      format_version, history.margin, step_false_alarm_rate, join(steps, ",\n  "),
      join(runs, ",\n  "), join(lines, ",\n  "));
}

}  // namespace

std::string history_headline(const History& history) {
  const std::size_t steps = list_steps(history).size();
  return fmt::format("{} in {}, over {}", steps == 0 ? "No step" : counted(steps, "step"),
                     counted(history.cases.size(), "case"), counted(history.runs.size(), "run"));
}

std::string history_method(const History& history) {
  return fmt::format(
      "A step is a lasting change of more than {:g}%, and + is worse. Of the lines that have none, "
      "at most {:g}% show one by chance. A line needs ten runs to show any.",
      100 * history.margin, 100 * step_false_alarm_rate);
}

FindingsTable steps_table(const std::vector<HistoryStep>& steps) {
  FindingsTable table{"Steps",
                      {{"case", false, true},
                       {"line"},
                       {"since"},
                       {"before", true},
                       {"after", true},
                       {"change", true},
                       {"commits"}}};
  for (const HistoryStep& each : steps) {
    const std::string& unit = each.of->metric.unit;
    table.rows.push_back({{printable(each.of->id.name()), printable(each.track->label()),
                           printable(each.after->about.started.substr(0, 10)),
                           printable(format_quantity(each.step.before, unit)),
                           printable(format_quantity(each.step.after, unit)),
                           format_change(each.ratio()), commit_range(each)},
                          each.ratio() < 1 ? Colour::green : Colour::red,
                          printable(bisect_line(each))});
  }
  return table;
}

std::string line_csv(const History& history, const CaseHistory& each, const HistoryLine& line) {
  const Track& track = history.tracks[line.track];
  return join({csv_text(each.id.name()), csv_text(track.name), csv_text(track.machine),
               csv_text(each.metric.name), csv_text(each.metric.unit)},
              ",");
}

std::string run_csv(const HistoryRun& run) {
  return csv_text(run.about.started) + "," + csv_text(run.about.revision);
}

std::string render_history(const History& history, Format format, Style style) {
  if (format == Format::table) return history_tables(history, style);
  if (format == Format::markdown) return history_markdown(history);
  if (format == Format::json) return history_json(history);
  if (format == Format::csv || format == Format::csv_long) return history_csv(history);
  throw UserError("a history has no such format; write it as a table, JSON, CSV, Markdown or HTML");
}

}  // namespace paceline
