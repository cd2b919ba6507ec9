// The one description of a figure. It has its ranges, ticks and colours, so that gnuplot, jgraph
// and Chart.js all draw the same picture. Its text is printable, and not yet escaped for any.
#pragma once

#include <string>
#include <vector>

#include "model/result.hpp"
#include "model/text.hpp"
#include "output/tables/table_options.hpp"

namespace paceline {

struct Tick {
  double at = 0;
  std::string label;
};

struct FigureAxis {
  std::string label;  // with its unit
  bool is_log = false;
  double low = 0;
  double high = 1;
  std::vector<Tick> ticks;
};

struct Pen {
  std::string colour = "#777777";
  int marker = 0;  // circle, square, triangle, diamond
  int dash = 0;    // solid, dashed, dotted, both

  static constexpr int styles = 4;
};

// What a point's `low` and `high` mean.
enum class Shape {
  line,         // nothing
  marked_line,  // the spread
  dots,         // the spread
  bar,          // it reaches along x from `low`
  column,       // it reaches along y from `low`
  band,         // the area above `low` is filled
};

struct FigurePoint {
  double x = 0;
  double y = 0;
  double low = no_value;
  double high = no_value;
  std::string note;     // for a tooltip
  std::string caption;  // drawn beside it
};

struct Series {
  std::string label;  // empty: not in the legend
  Shape shape = Shape::marked_line;
  Pen pen;
  std::vector<FigurePoint> points;
  double thickness = 0.8;  // of bars and columns, in their axis's units
};

// A caption stands to the right of its point, and of its bar.
inline double caption_x(const Series& series, const FigurePoint& point) {
  return series.shape == Shape::bar && point.low > point.x ? point.low : point.x;
}

struct Figure {
  std::string kind;
  std::string title;
  std::string subtitle;
  FigureAxis x;
  FigureAxis y;
  bool has_rows = false;  // y only names rows, and spreads lie along x
  std::vector<Series> series;
  Strings cases;  // the names of those that it shows

  double height_inches() const { return has_rows ? 1.6 + 0.19 * (y.high - y.low) : 4.2; }
};

inline constexpr double figure_width_inches = 7;

using Figures = std::vector<Figure>;

// What the user asked of figures and pages. Each may be empty.
struct PlotOptions {
  std::string kind;
  std::string x;
  std::string series;
  std::string relative_to;
  std::string title;
  bool details = false;

  TableOptions for_tables() const { return {relative_to, details}; }
};

// Okabe and Ito's palette, which readers with any common colour blindness tell apart.
namespace colours {
inline constexpr const char* grey = "#777777";
inline constexpr const char* blue = "#0072b2";
inline constexpr const char* sky = "#56b4e9";
inline constexpr const char* orange = "#e69f00";
inline constexpr const char* green = "#009e73";
inline constexpr const char* purple = "#cc79a7";
inline constexpr const char* vermilion = "#d55e00";
}  // namespace colours

Pen numbered_pen(std::size_t number);

// A back end has its colour, and a variant its marker and dash.
Pen pen_of_column(const std::string& column);

// Where two series have the same pen, the later one gets another marker and dash. Where all have
// the same, no back end tells them apart, and they get colours of their own.
void tell_pens_apart(std::vector<Series>& series);

}  // namespace paceline
