// Ranges and ticks that suit a figure's data.
#pragma once

#include <cmath>

#include "output/figures/figure.hpp"

namespace paceline {

// The finite values that an axis must hold.
struct Extent {
  static bool can_hold(double value) { return std::abs(value) < 1e150; }  // no range overflows

  void include(double value);
  bool is_empty() const { return low > high; }

  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
};

Extent extent_along_x(const Figure& figure);
Extent extent_along_y(const Figure& figure);

// The multiple of a unit that suits values of this size: µs and 1e-6 for "s" and 0.00003.
struct ShownUnit {
  std::string name;
  double size = 1;
};
ShownUnit shown_unit(const std::string& unit, double typical);

FigureAxis linear_axis(const std::string& quantity, const std::string& unit, Extent extent);
FigureAxis log_axis(const std::string& quantity, const std::string& unit, Extent extent);

// For the figure's x values: logarithmic if they are positive and span enough, and with ticks at
// powers of two if they all are.
FigureAxis size_axis(const std::string& label, const Figure& figure);

// In seconds since 1970, with ticks in UTC.
FigureAxis date_axis(Extent extent);

// Row i is at y = -i.
FigureAxis row_axis(const Strings& names);

// A line across the figure, whose axes must be set.
void add_vertical_line(Figure& figure, double x, const std::string& label, const Pen& pen);

// Removes the points that a logarithmic y axis cannot show, and says so in the subtitle.
void keep_positive(Figure& figure);

}  // namespace paceline
