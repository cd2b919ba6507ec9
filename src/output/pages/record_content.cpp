// A run's and a comparison's part of a page.
#include <fmt/format.h>

#include "output/exports/writers.hpp"
#include "output/pages/page.hpp"
#include "output/tables/comparison_text.hpp"
#include "output/tables/detail_tables.hpp"
#include "output/tables/run_cell.hpp"
#include "output/tables/run_findings.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

Json case_row(const GridCell& cell, const CellText& text, const std::string& column) {
  const Result& result = *cell.result;
  const std::string log = result.is_failure() && !result.log.empty() ? "log: " + result.log : "";
  const TextRow row{
      {printable(result.id.row()), printable(column), text.check.substr(0, text.check.find('[')),
       text.below_resolution ? "below the clock's resolution" : text.value, text.spread, text.rate,
       text.share, text.speed_up},
      text.colour == Colour::green ? Colour::none : text.colour,
      join_present({result.message, join(texts_of(result.doubts), "\n"), text.cache,
                    spill_note(result), text.further, log},
                   "\n")};

  std::map<std::size_t, double> keys;
  if (!text.value.empty()) {
    const Metric& main = result.metrics.front();
    keys = {{3, main.value}, {4, relative_spread(main.samples)}};
    const double work = std::max(result.bytes.value_or(0), result.flops.value_or(0));
    if (!text.rate.empty()) keys[5] = work / main.value;
    if (!text.share.empty()) keys[6] = result.bound().value().share;
    if (!text.speed_up.empty()) keys[7] = cell.reference->metrics.front().value / main.value;
  }
  Json json = row_json(row, result.id.name(), keys);
  if (!result.command.empty()) json["command"] = result.command;
  return json;
}

void add_findings(Json& place, const std::vector<FindingsTable>& tables) {
  for (const FindingsTable& table : tables) {
    Json rows = Json::array();
    for (const TextRow& row : table.rows) rows.push_back(row_json(row));
    place.push_back(table_json(table.title, table.columns, std::move(rows)));
  }
}

void add_download(PageContent& content, const char* name, const Record& record) {
  const std::size_t number = content.downloads.size() + 1;
  content.downloads.push_back(
      {{"file", number > 1 ? fmt::format("{}-{}.csv", name, number) : fmt::format("{}.csv", name)},
       {"text", long_csv({record})}});
}

}  // namespace

void add_run(PageContent& content, const Run& run, const TableOptions& options) {
  const RunGrid grid = arrange_run(run, options.relative_to);
  PageSummary summary{run_counts(run), {incomplete_note(run.about), provenance_line(run.about)}};
  for (const std::string& line : run_legend(run, grid)) summary.lines.push_back(line);
  content.summaries.push_back(std::move(summary));

  add_findings(content.findings, run_findings(run));
  Footnotes footnotes;
  Json rows = Json::array();
  for (const GridRow& row : grid.rows) {
    const std::vector<CellText> texts = describe_row(row, footnotes);
    for (std::size_t i = 0; i < texts.size(); ++i)
      rows.push_back(case_row(row.cells[i], texts[i], grid.columns[texts[i].column]));
  }
  const std::string title = join_present({"Results", run.about.name}, ": ");
  content.tables.push_back(table_json(title,
                                      {{"case"},
                                       {"back end"},
                                       {"check"},
                                       {"median", true},
                                       {"spread", true},
                                       {"rate", true},
                                       {"ceiling", true},
                                       {"speed-up", true}},
                                      std::move(rows)));
  if (options.details) add_findings(content.tables, detail_tables(grid));
  add_details(content, title, run.about);
  add_download(content, "results", run);
}

void add_comparison(PageContent& content, const Comparison& comparison,
                    const TableOptions& options) {
  const std::string sides = comparison_sides(comparison);
  PageSummary summary{comparison_headline(comparison) + ": " + sides,
                      {comparison_totals(comparison) + ". " + comparison_method(comparison)}};
  for (const std::string& warning : comparison_warnings(comparison))
    summary.lines.push_back(warning);
  content.summaries.push_back(std::move(summary));

  const std::vector<const CaseVerdict*> verdicts = verdicts_in_order(comparison);
  const std::vector<TextRow> texts = verdict_rows(comparison);
  Json rows = Json::array();
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const CaseVerdict& each = *verdicts[i];
    Json& row = rows.emplace_back(row_json(texts[i], each.id.name(),
                                           {{2, each.base},
                                            {3, each.next},
                                            {4, each.ratio},
                                            {5, each.low},
                                            {6, each.rounds},
                                            {7, each.calls}}));
    const std::string commands =
        join_present({each.base_command.empty() ? "" : "# base\n" + each.base_command,
                      each.next_command.empty() ? "" : "# new\n" + each.next_command},
                     "\n");
    if (!commands.empty()) row["command"] = commands;
  }
  content.findings.push_back(table_json("Verdicts: " + sides, verdict_columns(), std::move(rows)));
  if (options.details) add_findings(content.tables, detail_tables(comparison));
  add_details(content, sides, comparison.about);
  add_download(content, "comparison", comparison);
}

}  // namespace paceline
