// A table of aligned columns, whose widest cells wrap so that it fits the terminal.
#pragma once

#include <string>
#include <vector>

#include "model/text.hpp"
#include "output/tables/terminal_text.hpp"

namespace paceline {

// An empty `header` gives no heading line. Rows may be short, and a cell may hold several lines.
// Columns with nothing under the heading are left out.
std::string render_text_table(const Strings& header, const std::vector<Strings>& rows, Style style);

struct TextColumn {
  std::string heading;
  bool right_aligned = false;
  bool keep_whole = false;  // a cell that is too wide takes a line of its own, rather than wrap
};

struct TextRow {
  Strings cells;
  Colour colour = Colour::none;
  std::string note;  // goes on lines of its own under the row
};

std::string render_text_rows(const std::vector<TextColumn>& columns,
                             const std::vector<TextRow>& rows, Style style);

}  // namespace paceline
