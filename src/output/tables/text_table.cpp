#include "output/tables/text_table.hpp"

#include <algorithm>

namespace paceline {
namespace {

constexpr int table_gap = 2;
constexpr int narrowest_wrapped_column = 10;

// Zero for a column with nothing under its heading.
std::vector<int> natural_widths(const std::vector<TextColumn>& columns,
                                const std::vector<TextRow>& rows) {
  std::vector<int> widths(columns.size());
  for (const TextRow& row : rows) {
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      for (const std::string& line : printable_lines(row.cells[i])) {
        widths.at(i) = std::max(widths.at(i), display_width(line));
      }
    }
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (widths[i] == 0 && !rows.empty()) continue;
    widths[i] = std::max(widths[i], display_width(printable(columns[i].heading)));
  }
  return widths;
}

// Narrows the widest columns until the table fits. False if they would become unreadable.
bool narrow_to_fit(std::vector<int>& widths, int available) {
  std::int64_t total = -table_gap;
  for (int& width : widths) {
    width = std::min(width, std::max(available, narrowest_wrapped_column));
    if (width > 0) total += width + table_gap;
  }
  for (; total > available && !widths.empty(); --total) {
    int& widest = *std::ranges::max_element(widths);
    if (widest <= narrowest_wrapped_column) return false;
    --widest;
  }
  return true;
}

std::string aligned_row(const TextRow& row, const std::vector<TextColumn>& columns,
                        const std::vector<int>& widths, Style style) {
  std::string text;
  Strings lines;
  int start = 0;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (widths[i] == 0) continue;
    std::size_t at = 0;
    for (const std::string& whole : printable_lines(row.cells[i])) {
      if (columns[i].keep_whole && display_width(whole) > widths[i]) {
        text += paragraph("", whole, style, row.colour);
        continue;
      }
      for (const std::string& part : wrap(whole, widths[i])) {
        if (at == lines.size()) lines.emplace_back();
        lines[at] = pad_right(lines[at], start) +
                    (columns[i].right_aligned ? pad_left(part, widths[i]) : part);
        ++at;
      }
    }
    start += widths[i] + table_gap;
  }
  for (const std::string& line : lines) append_line(text, paint(line, row.colour, style));
  return text;
}

// For a terminal too narrow for the columns: a line per cell.
std::string stacked_row(const TextRow& row, const std::vector<TextColumn>& columns, Style style) {
  std::string text;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (row.cells[i].empty()) continue;
    const std::string cell = join(printable_lines(row.cells[i]), " ");
    const std::string named = join_present({printable(columns[i].heading), cell}, ": ");
    text += i == 0 ? paragraph("", cell, style, row.colour) : paragraph("  ", named, style);
  }
  return text;
}

}  // namespace

std::string render_text_rows(const std::vector<TextColumn>& columns,
                             const std::vector<TextRow>& rows, Style style) {
  std::vector<int> widths = natural_widths(columns, rows);
  const bool fits = narrow_to_fit(widths, style.width);

  TextRow heading{{}, Colour::bold};
  for (const TextColumn& column : columns) heading.cells.push_back(column.heading);
  std::string text;
  if (fits && !join(heading.cells, "").empty()) text = aligned_row(heading, columns, widths, style);
  for (const TextRow& row : rows) {
    text += fits ? aligned_row(row, columns, widths, style) : stacked_row(row, columns, style);
    text += message_lines("    ", row.note, style);
  }
  return text;
}

std::string render_text_table(const Strings& header, const std::vector<Strings>& rows,
                              Style style) {
  std::vector<TextColumn> columns;
  for (const std::string& heading : header) columns.push_back({heading});
  std::vector<TextRow> text_rows;
  for (const Strings& row : rows) {
    columns.resize(std::max(columns.size(), row.size()));
    text_rows.push_back({row});
  }
  return render_text_rows(columns, text_rows, style);
}

}  // namespace paceline
