#include "output/tables/run_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "output/tables/detail_tables.hpp"
#include "output/tables/run_findings.hpp"

namespace paceline {
namespace {

// With two lines a row and three bands, this many rows fill a tall terminal.
constexpr std::size_t rows_per_section = 8;

using RowSpan = std::span<const LabelledRow>;

// The parameters that all of a benchmark's rows have in common, which are said once, beside its
// name. None if the labels are short anyway, or one would be left empty.
Params shared_params(std::span<const GridRow> rows) {
  Params shared = rows.front().id().params;
  if (shared.size() < 3) return {};
  if (rows.size() == 1) shared.erase(std::prev(shared.end()));
  for (const GridRow& row : rows) {
    std::erase_if(shared, [&](const auto& param) {
      const auto found = row.id().params.find(param.first);
      return found == row.id().params.end() || found->second != param.second;
    });
  }
  const bool empties_a_label = std::ranges::any_of(
      rows, [&](const GridRow& row) { return row.id().params.size() == shared.size(); });
  return empties_a_label ? Params{} : shared;
}

std::string params_text(const Params& params, const Params& without) {
  Strings parts;
  for (const auto& [name, value] : params) {
    if (!without.contains(name)) parts.push_back(name + "=" + to_string(value));
  }
  return printable(join(parts, " "));
}

void label_benchmark(std::span<const GridRow> rows, Footnotes& footnotes,
                     std::vector<LabelledRow>& labelled) {
  const Params shared = shared_params(rows);
  const std::string name = printable(rows.front().id().benchmark);
  const std::string group = join_present({name, params_text(shared, {})}, "  ");
  for (const GridRow& row : rows) {
    const std::string params = params_text(row.id().params, shared);
    labelled.push_back({params.empty() ? "" : group, params.empty() ? name : params,
                        describe_row(row, footnotes)});
  }
}

std::vector<std::size_t> columns_in_use(RowSpan rows) {
  std::vector<std::size_t> columns;
  for (const LabelledRow& row : rows) {
    for (const CellText& cell : row.cells) columns.push_back(cell.column);
  }
  std::ranges::sort(columns);
  columns.erase(std::ranges::unique(columns).begin(), columns.end());
  return columns;
}

// A table that needs bands is first cut between benchmarks, so that all of a row's cells are on
// one screen. Short benchmarks with the same columns stay together.
std::vector<RowSpan> cut_into_sections(RowSpan rows, const std::vector<std::size_t>& lengths) {
  std::vector<RowSpan> sections;
  for (const std::size_t length : lengths) {
    const RowSpan benchmark = rows.first(length);
    rows = rows.subspan(length);
    if (!sections.empty() && sections.back().size() + length <= rows_per_section &&
        columns_in_use(sections.back()) == columns_in_use(benchmark)) {
      sections.back() = {sections.back().data(), sections.back().size() + length};
    } else {
      sections.push_back(benchmark);
    }
  }
  return sections;
}

std::string draw_grid(const RunGrid& grid, Footnotes& footnotes, Style style) {
  if (grid.rows.empty()) return "";
  std::vector<LabelledRow> rows;
  std::vector<std::size_t> lengths;  // of each benchmark, in rows
  for (auto first = grid.rows.begin(); first != grid.rows.end();) {
    const auto last = std::find_if(first, grid.rows.end(), [&](const GridRow& row) {
      return row.id().benchmark != first->id().benchmark;
    });
    label_benchmark({first, last}, footnotes, rows);
    lengths.push_back(last - first);
    first = last;
  }

  const std::vector<Band> whole = plan_bands(rows, grid.columns, style.width);
  if (whole.size() == 1) return draw_band(whole.front(), rows, style) + "\n";
  std::string text;
  for (const RowSpan section : cut_into_sections(rows, lengths)) {
    for (const Band& band : plan_bands(section, grid.columns, style.width)) {
      text += draw_band(band, section, style) + "\n";
    }
  }
  return text;
}

std::string draw_footnotes(const Footnotes& footnotes, Style style) {
  std::string text;
  std::size_t number = 0;
  for (const Footnote& note : footnotes.all()) {
    text += paragraph(fmt::format("[{}] ", ++number), printable(note.subject()), style);
    text += message_lines("    ", note.message, style);
    text += note.command_and_logs();
  }
  return text;
}

std::string optional_paragraph(const std::string& text, Style style, Colour colour) {
  return text.empty() ? "" : paragraph("", printable(text), style, colour);
}

}  // namespace

std::string terminal_table(const Run& run, Style style, const TableOptions& options) {
  const RunGrid grid = arrange_run(run, options.relative_to);
  Footnotes footnotes;
  std::string text = optional_paragraph(provenance_line(run.about), style, Colour::dim);
  text += draw_grid(grid, footnotes, style);
  for (const FindingsTable& table : run_findings(run)) text += terminal_findings(table, style);
  if (options.details) {
    for (const FindingsTable& table : detail_tables(grid)) text += terminal_findings(table, style);
  }
  for (const std::string& line : run_legend(run, grid)) {
    text += optional_paragraph(line, style, Colour::dim);
  }
  if (!footnotes.all().empty()) {
    text += (text.ends_with("\n\n") ? "" : "\n") + draw_footnotes(footnotes, style) + "\n";
  }
  const bool any_failed = std::ranges::any_of(run.results, &Result::is_failure);
  text += paragraph("", run_counts(run), style, any_failed ? Colour::red : Colour::bold);
  text += optional_paragraph(incomplete_note(run.about), style, Colour::yellow);
  return text;
}

}  // namespace paceline
