#include "output/tables/run_findings.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/break_even.hpp"
#include "analysis/transfer_study.hpp"
#include "output/tables/numbers.hpp"
#include "output/tables/probe_report.hpp"

namespace paceline {
namespace {

std::string crossing_text(const Crossing& crossing) {
  if (!crossing.not_at) return fmt::format("already at {}", *crossing.from);
  if (!crossing.from) return fmt::format("not at {}", *crossing.not_at);
  return fmt::format("from {}, not at {}", *crossing.from, *crossing.not_at);
}

FindingsTable break_even_table(const Run& run) {
  FindingsTable table{"Break-even: the size at which a device beats the fastest CPU case",
                      {{"case", false, true}, {"size"}, {"data resident"}, {"transfers paid"}}};
  for (const BreakEven& each : find_break_evens(run)) {
    const std::string machine = each.machine == local_machine ? "" : "@" + each.machine;
    table.rows.push_back(
        {{printable(each.id.name() + machine), printable(join(each.swept, "=")),
          crossing_text(each.resident),
          each.with_transfers ? crossing_text(*each.with_transfers) : "not timed"}});
  }
  return table;
}

TextRow cost_row(const std::string& column, const std::string& part, const CostLine& line) {
  std::string dominates = line.fixed ? "at every length here" : "at no length here";
  if (const std::optional<double> bytes = line.knee()) {
    const double point_bytes = TransferRow{.length = 1}.bytes();
    dominates = fmt::format("below length={:.0f} ({})", std::ceil(std::sqrt(*bytes / point_bytes)),
                            format_bytes(*bytes));
  }
  return {{printable(column), part, line.fixed ? format_seconds(*line.fixed) : "-",
           line.slope ? format_number(1e-9 / *line.slope) + " GB/s" : "-", dominates,
           format_percent(line.misfit)}};
}

FindingsTable transfer_table(const Run& run) {
  FindingsTable table{"Transfer study: time = fixed cost + the grid's bytes / rate",
                      {{"back end"},
                       {"part"},
                       {"fixed cost", true},
                       {"rate", true},
                       {"the fixed cost dominates"},
                       {"typical misfit", true}}};
  for (const TransferStudy& study : transfer_studies(run)) {
    const TransferCosts costs = fit_transfer_costs(study);
    if (costs.upload) table.rows.push_back(cost_row(study.column, "upload", *costs.upload));
    if (costs.launch) table.rows.push_back(cost_row(study.column, "launch", *costs.launch));
    if (costs.download) table.rows.push_back(cost_row(study.column, "download", *costs.download));
  }
  return table;
}

}  // namespace

std::vector<FindingsTable> run_findings(const Run& run) {
  std::vector<FindingsTable> tables{break_even_table(run), transfer_table(run)};
  for (FindingsTable& table : probe_tables(run)) tables.push_back(std::move(table));
  std::erase_if(tables, [](const FindingsTable& table) { return table.rows.empty(); });
  return tables;
}

std::string terminal_findings(const FindingsTable& table, Style style) {
  return paragraph("", table.title, style, Colour::bold) +
         render_text_rows(table.columns, table.rows, style) + "\n";
}

}  // namespace paceline
