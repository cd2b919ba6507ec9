// What one cell of a run's table says about a case, and how it is laid out on one line or more.
#pragma once

#include <string>
#include <vector>

#include "output/tables/run_grid.hpp"
#include "output/tables/run_notes.hpp"
#include "output/tables/terminal_text.hpp"

namespace paceline {

// All of it is printable. What does not apply is empty.
struct CellText {
  std::size_t column = 0;
  std::string value;     // 12.3 µs
  std::string spread;    // ±0.4%
  std::string rate;      // 19.5 GB/s
  std::string share;     // 93% of memory
  std::string speed_up;  // 3.20×
  std::string cache;     // in L2, cold 8.70 µs
  std::string check;     // ok, WRONG[2]
  std::string further;   // other metrics of another tool's program
  bool below_resolution = false;
  Colour colour = Colour::none;

  // Everything but `further`, unaligned.
  std::string plain() const;
};

std::vector<CellText> describe_row(const GridRow& row, Footnotes& footnotes);

// One part goes to the cell's left edge, and the other to its right edge.
struct CellLine {
  std::string left;
  std::string right;

  int width() const;
  std::string spread_over(int cell_width) const;
};

// The widths that line up the parts of one column's cells.
class CellShape {
 public:
  void include(const CellText& cell);
  std::vector<CellLine> lay_out(const CellText& cell, bool two_lines) const;

 private:
  int value_number_ = 0;
  int value_unit_ = 0;
  int rate_number_ = 0;
  int rate_unit_ = 0;
  int spread_ = 0;
  int share_ = 0;
  int speed_up_ = 0;
  int cache_ = 0;
};

}  // namespace paceline
