// Fits rows of a run's table to the terminal: on one line each, on two, or in bands of columns.
#include <algorithm>

#include "output/tables/run_table.hpp"

namespace paceline {
namespace {

constexpr const char* column_rule = " │ ";
constexpr int rule_width = 3;
constexpr int label_indent = 2;

// Labels wider than these wrap, rather than push cells onto two lines or into further bands.
constexpr int label_beside_one_line = 44;
constexpr int label_beside_two_lines = 16;
constexpr int widest_heading = 20;

std::vector<BandColumn> measure_columns(std::span<const LabelledRow> rows, const Strings& headings,
                                        bool two_lines) {
  std::map<std::size_t, BandColumn> in_use;
  for (const LabelledRow& row : rows) {
    for (const CellText& cell : row.cells) in_use[cell.column].shape.include(cell);
  }
  for (const LabelledRow& row : rows) {
    for (const CellText& cell : row.cells) {
      BandColumn& column = in_use[cell.column];
      for (const CellLine& line : column.shape.lay_out(cell, two_lines)) {
        column.width = std::max(column.width, line.width());
      }
    }
  }
  std::vector<BandColumn> columns;
  for (auto& [index, column] : in_use) {
    column.column = index;
    column.heading = printable(headings[index]);
    column.width = std::max(column.width, std::min(display_width(column.heading), widest_heading));
    columns.push_back(std::move(column));
  }
  return columns;
}

int indent_of(const LabelledRow& row) {
  return row.group.empty() ? 0 : label_indent;
}

int span_width(std::span<const BandColumn> columns) {
  int width = 0;
  for (const BandColumn& column : columns) width += rule_width + column.width;
  return width;
}

// The columns at the front that are variants of one back end.
std::span<const BandColumn> leading_backend(std::span<const BandColumn> columns) {
  const auto backend = [](const BandColumn& column) {
    return column.heading.substr(0, column.heading.find_first_of(":@"));
  };
  std::size_t count = 1;
  while (count < columns.size() && backend(columns[count]) == backend(columns[0])) ++count;
  return columns.first(count);
}

std::vector<Band> pack_bands(std::span<const BandColumn> columns, int room, bool whole_backends) {
  std::vector<Band> bands;
  while (!columns.empty()) {
    auto next = whole_backends ? leading_backend(columns) : columns.first(1);
    if (span_width(next) > room) next = columns.first(1);
    if (bands.empty() || span_width(bands.back().columns) + span_width(next) > room) {
      bands.push_back({.two_lines = true});
    }
    bands.back().columns.insert(bands.back().columns.end(), next.begin(), next.end());
    columns = columns.subspan(next.size());
  }
  return bands;
}

// The lines of one cell, heading or label.
struct TextBlock {
  Strings lines;
  Colour colour = Colour::none;
};

TextBlock cell_block(const CellText& cell, const BandColumn& column, bool two_lines) {
  TextBlock block{{}, cell.colour};
  for (const CellLine& line : column.shape.lay_out(cell, two_lines)) {
    for (std::string& part : wrap(line.spread_over(column.width), column.width)) {
      block.lines.push_back(std::move(part));
    }
  }
  return block;
}

Strings side_by_side(const Band& band, const Strings& label, const std::vector<TextBlock>& blocks,
                     Style style) {
  std::size_t height = label.size();
  for (const TextBlock& block : blocks) height = std::max(height, block.lines.size());
  Strings lines(height);
  for (std::size_t at = 0; at < height; ++at) {
    lines[at] = pad_right(at < label.size() ? label[at] : "", band.label_width);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      const std::string part = at < blocks[i].lines.size() ? blocks[i].lines[at] : "";
      lines[at] += paint(column_rule, Colour::dim, style);
      lines[at] += paint(pad_right(part, band.columns[i].width), blocks[i].colour, style);
    }
  }
  return lines;
}

std::string draw_headings(const Band& band, Style style) {
  std::vector<TextBlock> blocks;
  std::string rule = join(Strings(band.label_width, "─"), "");
  for (const BandColumn& column : band.columns) {
    blocks.push_back({wrap(column.heading, column.width), Colour::bold});
    rule += "─┼─" + join(Strings(column.width, "─"), "");
  }
  std::string text;
  for (const std::string& line : side_by_side(band, {}, blocks, style)) append_line(text, line);
  append_line(text, paint(rule, Colour::dim, style));
  return text;
}

// A cell for each of the band's columns, or null. Empty if the row has nothing in the band.
std::vector<const CellText*> cells_in_band(const Band& band, const LabelledRow& row) {
  std::vector<const CellText*> cells;
  for (const BandColumn& column : band.columns) {
    const auto found = std::ranges::lower_bound(row.cells, column.column, {}, &CellText::column);
    cells.push_back(found != row.cells.end() && found->column == column.column ? &*found : nullptr);
  }
  if (std::ranges::count(cells, nullptr) == std::ssize(cells)) cells.clear();
  return cells;
}

std::string draw_further_metrics(const Band& band, const std::vector<const CellText*>& cells,
                                 Style style) {
  std::string text;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (!cells[i] || cells[i]->further.empty()) continue;
    const std::string whose = cells.size() > 1 ? band.columns[i].heading + ": " : "";
    text += paragraph("    ", whose + cells[i]->further, style, Colour::dim);
  }
  return text;
}

std::string draw_row(const Band& band, const LabelledRow& row,
                     const std::vector<const CellText*>& cells, Style style) {
  const std::string indent(indent_of(row), ' ');
  std::string text;
  Strings label;
  if (band.label_width == 0) {
    text = paragraph(indent, row.label, style);
  } else {
    label = wrap(row.label, band.label_width - indent_of(row));
    for (std::string& line : label) line.insert(0, indent);
  }
  std::vector<TextBlock> blocks(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i]) blocks[i] = cell_block(*cells[i], band.columns[i], band.two_lines);
  }
  for (const std::string& line : side_by_side(band, label, blocks, style)) append_line(text, line);
  return text + draw_further_metrics(band, cells, style);
}

}  // namespace

std::vector<Band> plan_bands(std::span<const LabelledRow> rows, const Strings& headings,
                             int width) {
  int label = 1;
  for (const LabelledRow& row : rows) {
    label = std::max(label, indent_of(row) + display_width(row.label));
  }
  std::vector<BandColumn> columns = measure_columns(rows, headings, false);
  if (const int left = width - span_width(columns);
      left >= std::min(label, label_beside_one_line)) {
    return {{false, std::min(label, left), std::move(columns)}};
  }

  columns = measure_columns(rows, headings, true);
  int room = width - std::min(label, label_beside_two_lines);
  for (BandColumn& column : columns) {
    column.width = std::min(column.width, std::max(width - rule_width, 1));
    if (rule_width + column.width > room) {
      room = width;
      label = 0;
    }
  }
  std::vector<Band> bands = pack_bands(columns, room, false);
  if (auto tidy = pack_bands(columns, room, true); tidy.size() <= bands.size()) {
    bands = std::move(tidy);
  }
  for (const Band& band : bands) label = std::clamp(width - span_width(band.columns), 0, label);
  for (Band& band : bands) band.label_width = label;
  return bands;
}

std::string draw_band(const Band& band, std::span<const LabelledRow> rows, Style style) {
  std::string text = draw_headings(band, style);
  std::string_view group;
  for (const LabelledRow& row : rows) {
    const auto cells = cells_in_band(band, row);
    if (cells.empty()) continue;
    if (!row.group.empty() && row.group != group) {
      text += paragraph("", row.group, style, Colour::bold);
    }
    group = row.group;
    text += draw_row(band, row, cells, style);
  }
  return text;
}

}  // namespace paceline
