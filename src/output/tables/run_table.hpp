// A run as a table for the terminal.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/run.hpp"
#include "output/tables/run_cell.hpp"
#include "output/tables/table_options.hpp"
#include "output/tables/terminal_text.hpp"

namespace paceline {

// Fits rows of a run's table to the terminal: on one line each, on two, or in bands of columns.
// All of it is printable.
struct LabelledRow {
  std::string group;  // a line above the rows that share it; may be empty
  std::string label;
  std::vector<CellText> cells;
};

struct BandColumn {
  std::size_t column = 0;
  std::string heading;
  CellShape shape;
  int width = 0;
};

// Columns that are printed side by side.
struct Band {
  bool two_lines = false;
  int label_width = 0;  // 0 if labels take lines of their own
  std::vector<BandColumn> columns;
};

// Covers the columns in which `rows` have something.
std::vector<Band> plan_bands(std::span<const LabelledRow> rows, const Strings& headings, int width);

// Draws the rows that have something in the band.
std::string draw_band(const Band& band, std::span<const LabelledRow> rows, Style style);

// Only a log's path and the lines of a message that has several may be wider than the terminal.
std::string terminal_table(const Run& run, Style style, const TableOptions& options = {});

}  // namespace paceline
