#include "output/exports/markdown.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>
#include <vector>

#include "model/text.hpp"
#include "output/tables/comparison_text.hpp"
#include "output/tables/detail_tables.hpp"
#include "output/tables/run_cell.hpp"
#include "output/tables/run_findings.hpp"

namespace paceline {
namespace {

bool is_word_letter(std::string_view text, std::size_t at) {
  return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
}

std::string markdown_letter(std::string_view text, std::size_t at) {
  const char letter = text[at];
  const bool after_word = at > 0 && is_word_letter(text, at - 1);
  if (letter == '<') return "&lt;";
  if (letter == '>') return "&gt;";
  if (letter == '&') return "&amp;";
  // GitHub finds mentions and references to issues even after a backslash.
  if ((letter == '@' || letter == '#') && !after_word) {
    return fmt::format("<span>{}</span>", letter);
  }
  if (letter == '_' && after_word && is_word_letter(text, at + 1)) return "_";
  if (std::string_view("\\`*_[]|~$").find(letter) == std::string_view::npos) return {letter};
  return {'\\', letter};
}

// A line's first word could otherwise open a list or make a rule.
std::string markdown_line(std::string_view text) {
  std::string line = markdown_text(trim(text));
  const auto at = line.find_first_not_of("0123456789");
  if (at != std::string::npos && line.find_first_of(at == 0 ? "-+=" : ".)", at) == at) {
    line.insert(at, "\\");
  }
  return line;
}

std::string markdown_paragraph(std::string_view text) {
  return text.empty() ? "" : "\n" + markdown_line(text) + "\n";
}

std::string markdown_row(const Strings& cells) {
  return "| " + join(cells, " | ") + " |\n";
}

std::string markdown_cell(std::string_view text) {
  Strings lines = printable_lines(text);
  for (std::string& line : lines) line = markdown_text(line);
  return join(lines, "<br>");
}

std::string markdown_grid(const RunGrid& grid, Footnotes& footnotes) {
  std::vector<TextColumn> columns{{"benchmark"}};
  for (const std::string& heading : grid.columns) columns.push_back({heading, true});
  std::vector<TextRow> rows;
  for (const GridRow& grid_row : grid.rows) {
    Strings cells(columns.size());
    cells.front() = printable(grid_row.id().row());
    for (const CellText& cell : describe_row(grid_row, footnotes)) {
      cells[cell.column + 1] = join_present({cell.plain(), cell.further}, "\n");
    }
    rows.push_back({std::move(cells)});
  }
  return markdown_table(columns, rows);
}

std::string markdown_findings(const std::vector<FindingsTable>& tables) {
  std::string text;
  for (const FindingsTable& table : tables)
    text += markdown_paragraph(table.title) + "\n" + markdown_table(table.columns, table.rows);
  return text;
}

// A message is an indented code block, which nothing in it can end.
std::string markdown_footnotes(const Footnotes& footnotes) {
  std::string text;
  std::size_t number = 0;
  for (const Footnote& note : footnotes.all()) {
    text += markdown_paragraph(fmt::format("[{}] {}", ++number, note.subject())) + "\n";
    for (const std::string& line : printable_lines(note.message)) append_line(text, "    " + line);
    text += note.command_and_logs();
  }
  return text;
}

constexpr std::size_t room_for_a_count = 50;

// Text that stays, and then the rows of a table.
struct Section {
  std::string kept;
  std::vector<std::string_view> rows;
  bool is_folded = false;
  std::size_t rows_shown = 0;
};

std::vector<Section> sections_of(std::string_view text) {
  std::vector<Section> sections(1);
  int folds = 0;
  int table_lines = 0;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    table_lines = line.starts_with('|') ? table_lines + 1 : 0;
    if (line.starts_with("<details")) ++folds;
    if (line.starts_with("</details")) --folds;
    if (table_lines > 2) {  // below the headings and the rule
      sections.back().rows.push_back(line);
      sections.back().is_folded = folds > 0;
      continue;
    }
    if (!sections.back().rows.empty()) sections.emplace_back();
    sections.back().kept += line;
  }
  return sections;
}

// Tables take a row each in turn, so that each keeps its worst.
void share_room(std::vector<Section>& sections, bool are_folded, std::size_t& room) {
  std::vector<Section*> open;
  for (Section& section : sections) {
    if (section.is_folded == are_folded) open.push_back(&section);
  }
  while (!open.empty()) {
    std::erase_if(open, [&](Section* each) {
      if (each->rows_shown == each->rows.size() || each->rows[each->rows_shown].size() > room)
        return true;
      room -= each->rows[each->rows_shown++].size();
      return false;
    });
  }
}

std::string cut_off(const std::string& text, std::size_t most_bytes) {
  const std::string ending = "\n\nThe rest is left out for its length.\n";
  std::size_t end = most_bytes - ending.size();
  while (end > 0 && (text[end] & 0xc0) == 0x80) --end;  // not within a character
  return text.substr(0, end) + ending;
}

}  // namespace

std::string markdown_text(std::string_view text) {
  const std::string shown = printable(text);
  std::string escaped;
  for (std::size_t at = 0; at < shown.size(); ++at) escaped += markdown_letter(shown, at);
  return escaped;
}

std::string markdown_table(std::vector<TextColumn> columns, std::span<const TextRow> rows) {
  const bool has_notes =
      std::ranges::any_of(rows, [](const TextRow& row) { return !row.note.empty(); });
  if (has_notes) columns.push_back({"note"});
  Strings headings;
  Strings rules;
  for (const TextColumn& column : columns) {
    headings.push_back(markdown_text(column.heading));
    rules.emplace_back(column.right_aligned ? "--:" : ":--");
  }
  std::string text = markdown_row(headings) + markdown_row(rules);
  for (const TextRow& row : rows) {
    Strings cells;
    for (const std::string& cell : row.cells) cells.push_back(markdown_cell(cell));
    if (has_notes) cells.push_back(markdown_cell(row.note));
    text += markdown_row(cells);
  }
  return text;
}

std::string markdown_fold(const std::string& summary, const std::string& body) {
  return fmt::format("\n<details><summary>{}</summary>\n\n{}\n</details>\n", summary, body);
}

std::string markdown_report(const Run& run, const TableOptions& options) {
  const RunGrid grid = arrange_run(run, options.relative_to);
  Footnotes footnotes;
  std::string text = "**" + run_counts(run) + "**\n";
  text += markdown_paragraph(incomplete_note(run.about));
  text += markdown_paragraph(provenance_line(run.about));
  if (!grid.rows.empty()) text += "\n" + markdown_grid(grid, footnotes);
  text += markdown_findings(run_findings(run));
  if (options.details) text += markdown_findings(detail_tables(grid));
  for (const std::string& line : run_legend(run, grid)) text += markdown_paragraph(line);
  return text + markdown_footnotes(footnotes);
}

std::string markdown_report(const Comparison& comparison, const TableOptions& options) {
  std::string text = fmt::format("**{}**: {}\n", comparison_headline(comparison),
                                 markdown_text(comparison_sides(comparison)));
  for (const std::string& each : comparison_warnings(comparison)) text += markdown_paragraph(each);
  const std::vector<TextRow> rows = verdict_rows(comparison);
  std::span<const TextRow> rest = rows;
  const auto take_table = [&](std::size_t count) {
    return markdown_table(verdict_columns(), std::exchange(rest, rest.subspan(count)).first(count));
  };
  const std::size_t changed = std::ranges::count_if(comparison.cases, has_changed);
  if (changed > 0) text += "\n" + take_table(changed);
  for (const Verdict verdict :
       {Verdict::unresolved, Verdict::added, Verdict::removed, Verdict::same}) {
    const std::size_t count = std::ranges::count_if(comparison.cases, [&](const CaseVerdict& each) {
      return each.verdict == verdict && !has_changed(each);
    });
    const std::string kind = verdict == Verdict::same ? "unchanged" : to_string(verdict);
    if (count > 0) text += markdown_fold(counted(count, kind + " case"), take_table(count));
  }
  if (options.details) text += markdown_findings(detail_tables(comparison));
  text += markdown_paragraph(comparison_totals(comparison) + ". " + comparison_method(comparison));
  return text;
}

std::string fit_markdown(const std::string& text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return text;
  std::vector<Section> sections = sections_of(text);
  std::size_t needed = 0;
  for (const Section& section : sections) needed += section.kept.size() + room_for_a_count;
  // Where a run's messages alone are too long, the rows at the top still matter more.
  std::size_t room = most_bytes - std::min(needed, most_bytes / 2);
  share_room(sections, false, room);
  share_room(sections, true, room);

  std::string fitted;
  for (const Section& section : sections) {
    fitted += section.kept;
    for (std::size_t row = 0; row < section.rows_shown; ++row) fitted += section.rows[row];
    const std::size_t left_out = section.rows.size() - section.rows_shown;
    if (left_out > 0) fitted += "\nand " + counted(left_out, "more row") + "\n";
  }
  return fitted.size() <= most_bytes ? fitted : cut_off(fitted, most_bytes);
}

}  // namespace paceline
