// Figures as source for jgraph, a page each.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "output/figures/writers.hpp"
#include "output/tables/terminal_text.hpp"

namespace paceline {
namespace {

constexpr const char* jgraph_font = "font Helvetica fontsize";

// A string runs to the end of its line, unless that ends in a backslash. Its fonts have only ASCII.
std::string jgraph_text(const std::string& text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> spellings{
      {{"µ", "u"}, {"×", "x"}, {"…", "..."}}};
  const std::string shown = shorten(text, 100);
  std::string line = ": ";
  for (std::size_t at = 0; at < shown.size(); ++at) {
    const auto byte = static_cast<unsigned char>(shown[at]);
    const auto* spelling = std::ranges::find_if(spellings, [&](const auto& each) {
      return std::string_view(shown).substr(at).starts_with(each.first);
    });
    if (byte < 0x80) line += shown[at];
    if (byte >= 0xc0) line += spelling == spellings.end() ? "?" : spelling->second;
  }
  return line + (line.ends_with('\\') ? " \n" : "\n");
}

std::string jgraph_colour(const std::string& colour) {
  const auto part = [&](std::size_t at) {
    return std::stoi(colour.substr(at, 2), nullptr, 16) / 255.0;
  };
  return fmt::format("{:.3f} {:.3f} {:.3f}", part(1), part(3), part(5));
}

// jgraph reads single precision, in which dates a minute apart are equal. So it gets each place as
// a share of its axis.
double along(const FigureAxis& axis, double value) {
  if (!axis.is_log) return (value - axis.low) / (axis.high - axis.low);
  return std::log(value / axis.low) / std::log(axis.high / axis.low);
}

std::string jgraph_axis(char name, const FigureAxis& axis, double inches, bool has_grid) {
  std::string source = fmt::format(
      "{}axis min 0 max 1 size {:.2f} no_auto_hash_marks no_auto_hash_labels{}\n"
      "  hash_labels {} 9\n",
      name, inches, has_grid ? " grid_lines grid_gray 0.9" : "", jgraph_font);
  if (!axis.label.empty())
    source += fmt::format("  label {} 10 {}", jgraph_font, jgraph_text(axis.label));
  for (const Tick& tick : axis.ticks) {
    source += fmt::format("  hash_at {0:.5f} hash_label at {0:.5f} {1}", along(axis, tick.at),
                          jgraph_text(tick.label));
  }
  return source;
}

class JgraphSeries {
 public:
  JgraphSeries(const Figure& figure, const Series& series) : figure_(&figure), series_(&series) {}

  std::string source() const {
    std::string source;
    const double half = series_->thickness / 2;
    std::string outline;
    for (const FigurePoint& point : series_->points) {
      if (series_->shape == Shape::bar) {
        source += rectangle(point.low, point.y - half, point.x, point.y + half);
      } else if (series_->shape == Shape::column) {
        source += rectangle(point.x - half, point.low, point.x + half, point.y);
      } else {
        outline += place(point.x, point.y);
      }
      if (point.high > point.low) source += spread(point);
      if (point.caption.empty()) continue;
      source += fmt::format("newstring hjl vjc x {:.5f} y {:.5f} {} 8 {}",
                            along(figure_->x, caption_x(*series_, point)) + 0.015,
                            along(figure_->y, point.y), jgraph_font, jgraph_text(point.caption));
    }
    if (series_->shape == Shape::band) {
      for (const FigurePoint& point : std::views::reverse(series_->points))
        outline += place(point.x, point.low);
      return source + polygon(outline) + curve("box", "none", "");
    }
    if (outline.empty()) return source;
    constexpr std::array markers{"circle", "box", "triangle", "diamond"};
    constexpr std::array dashes{"solid", "dashed", "dotted", "dotdash"};
    return source + curve(series_->shape == Shape::line ? "none" : markers.at(series_->pen.marker),
                          series_->shape == Shape::dots ? "none" : dashes.at(series_->pen.dash),
                          outline);
  }

 private:
  std::string place(double x, double y) const {
    return fmt::format("  {:.5f} {:.5f}\n", along(figure_->x, x), along(figure_->y, y));
  }

  std::string curve(const char* marker, const char* dash, const std::string& points) const {
    const std::string label =
        series_->label.empty() ? "" : "  label " + jgraph_text(series_->label);
    return fmt::format("newcurve marktype {0} linetype {1} color {2} cfill {2} pts\n{3}{4}", marker,
                       dash, jgraph_colour(series_->pen.colour), points, label);
  }

  std::string polygon(const std::string& corners) const {
    return fmt::format("newline poly color {0} pcfill {0} pts\n{1}",
                       jgraph_colour(series_->pen.colour), corners);
  }

  std::string rectangle(double left, double bottom, double right, double top) const {
    return polygon(place(left, bottom) + place(right, bottom) + place(right, top) +
                   place(left, top));
  }

  std::string spread(const FigurePoint& point) const {
    return fmt::format("newline color {} pts\n{}", jgraph_colour(series_->pen.colour),
                       figure_->has_rows ? place(point.low, point.y) + place(point.high, point.y)
                                         : place(point.x, point.low) + place(point.x, point.high));
  }

  const Figure* figure_;
  const Series* series_;
};

std::string jgraph_page(const Figure& figure) {
  const double height = figure.height_inches() - 1.2;
  std::string source = "newgraph\n" + jgraph_axis('x', figure.x, figure.has_rows ? 4 : 5.5, true) +
                       jgraph_axis('y', figure.y, height, !figure.has_rows);
  source += fmt::format("title x 0.5 y {:.3f} {} 12 {}", 1 + 0.5 / height, jgraph_font,
                        jgraph_text(figure.title));
  source += fmt::format("newstring hjc vjc x 0.5 y {:.3f} {} 9 {}", 1 + 0.2 / height, jgraph_font,
                        jgraph_text(figure.subtitle));
  source += fmt::format("legend defaults {} 9 hjl vjt x 0 y {:.3f}\n", jgraph_font, -0.6 / height);
  for (const Series& series : figure.series) source += JgraphSeries(figure, series).source();
  return source;
}

}  // namespace

std::string jgraph_source(const Figures& figures) {
  Strings pages;
  for (const Figure& figure : figures) pages.push_back(jgraph_page(figure));
  return join(pages, "\nnewpage\n");
}

}  // namespace paceline
