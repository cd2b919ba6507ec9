// Figures as SVG, PNG and PDF, through gnuplot.
#include <algorithm>
#include <array>

#include "model/error.hpp"
#include "output/figures/writers.hpp"
#include "output/tables/terminal_text.hpp"
#include "process/child.hpp"
#include "process/files.hpp"

namespace paceline {
namespace {

// gnuplot expands backquotes and macros before it reads escapes, so an escaped sign is only text.
// An escape that starts with 0 takes four digits.
std::string gnuplot_text(std::string_view text) {
  std::string quoted = "\"";
  char before = 0;
  for (const char letter : text) {
    if (before == '&' && letter == '#') quoted += "\u2060";  // its SVG writer lets &#x through
    before = letter;
    if (std::string_view("\"\\`@#';$").find(letter) == std::string_view::npos) {
      quoted += letter;
    } else {
      quoted += fmt::format("\\{:0{}o}", letter, letter < 0100 ? 4 : 3);
    }
  }
  return quoted + "\"";
}

// A tick's label is a format.
std::string gnuplot_tick(const Tick& tick) {
  return fmt::format("{} {:e}", gnuplot_text(replace_all(tick.label, "%", "%%")), tick.at);
}

std::string gnuplot_axis(char name, const FigureAxis& axis) {
  Strings ticks;
  for (const Tick& tick : axis.ticks) ticks.push_back(gnuplot_tick(tick));
  return fmt::format(
      "{1}set logscale {0}\nset {0}range [{2:.17e}:{3:.17e}]\nset {0}label {4}\n"
      "set {0}tics nomirror out scale 0.5 ({5})\nunset m{0}tics\n",
      name, axis.is_log ? "" : "un", axis.low, axis.high, gnuplot_text(axis.label), join(ticks));
}

std::string gnuplot_data(std::size_t number, const Series& series) {
  std::string block = fmt::format("$s{} << END\n", number);
  for (const FigurePoint& point : series.points) {
    block += fmt::format("{} {} {} {}\n", point.x, point.y, point.low, point.high);
  }
  return block + "END\n";
}

std::string gnuplot_style(const Series& series) {
  constexpr std::array markers{7, 5, 9, 13};
  constexpr std::array dashes{"solid", "(8,5)", "(2,4)", "(9,4,2,4)"};
  const std::string line = "linewidth 1.5 dashtype " + std::string(dashes.at(series.pen.dash));
  const std::string marker =
      fmt::format("pointtype {} pointsize 0.6", markers.at(series.pen.marker));
  const double half = series.thickness / 2;
  switch (series.shape) {
    case Shape::line:
      return "1:2 with lines " + line;
    case Shape::marked_line:
      return fmt::format("1:2 with linespoints {} {}", line, marker);
    case Shape::dots:
      return "1:2 with points " + marker;
    case Shape::bar:
      return fmt::format("1:2:3:1:($2-{0:e}):($2+{0:e}) with boxxyerror", half);
    case Shape::column:
      return fmt::format("1:2:($1-{0:e}):($1+{0:e}):3:2 with boxxyerror", half);
    case Shape::band:
      return "1:2:3 with filledcurves";
  }
  return "";
}

Strings gnuplot_plots(const Figure& figure) {
  Strings plots;
  for (std::size_t i = 0; i < figure.series.size(); ++i) {
    const Series& series = figure.series[i];
    const auto has_spread = [](const FigurePoint& point) { return point.high > point.low; };
    if (std::ranges::any_of(series.points, has_spread)) {
      plots.push_back(
          fmt::format("$s{} using 1:2:3:4 with {}errorbars pointtype -1 lc '{}' notitle", i,
                      figure.has_rows ? 'x' : 'y', series.pen.colour));
    }
    plots.push_back(fmt::format("$s{} using {} lc '{}' title {}", i, gnuplot_style(series),
                                series.pen.colour, gnuplot_text(shorten(series.label, 70))));
  }
  return plots;
}

std::string gnuplot_figure(const Figure& figure, double page_inches) {
  const double share = figure.height_inches() / page_inches;
  std::string script = fmt::format(
      "reset\nset size 1,{0:f}\nset origin 0,{1:f}\nset border 3 lc '#444444'\n"
      "set grid {2} linetype 1 lc '#e4e4e4'\nset style fill solid 1 noborder\nset errorbars 0.6\n"
      "set key below Left reverse samplen 2.5 width 1 height 1\nset tmargin 3.6\nset rmargin 5\n"
      "set label {3} at screen 0.5,{4:f} center font ',12'\n"
      "set label {5} at screen 0.5,{6:f} center font ',9' textcolor '#555555'\n",
      share, 1 - share, figure.has_rows ? "xtics" : "xtics ytics",
      gnuplot_text(shorten(figure.title, 72)), 1 - 0.18 / page_inches,
      gnuplot_text(shorten(figure.subtitle, 104)), 1 - 0.4 / page_inches);
  script += gnuplot_axis('x', figure.x) + gnuplot_axis('y', figure.y);
  for (std::size_t i = 0; i < figure.series.size(); ++i) {
    script += gnuplot_data(i, figure.series[i]);
    for (const FigurePoint& point : figure.series[i].points) {
      if (point.caption.empty()) continue;
      script +=
          fmt::format("set label {} at {:e},{:e} left offset 0.7,0 front font ',8'\n",
                      gnuplot_text(point.caption), caption_x(figure.series[i], point), point.y);
    }
  }
  return script + "plot " + join(gnuplot_plots(figure)) + "\n";
}

std::string gnuplot_terminal(Format format, double height) {
  const auto size = [&](double dots_per_inch) {
    return fmt::format("size {:.0f},{:.0f}", dots_per_inch * figure_width_inches,
                       dots_per_inch * height);
  };
  if (format == Format::svg) return "svg dynamic fontscale 1.25 " + size(96);
  if (format == Format::png) return "pngcairo fontscale 1.9 linewidth 2 pointscale 2 " + size(192);
  return fmt::format("pdfcairo fontscale 0.7 pointscale 0.8 size {}in,{:f}in", figure_width_inches,
                     height);
}

}  // namespace

void require_gnuplot() {
  if (find_program("gnuplot")) return;
  throw UserError("SVG, PNG and PDF need gnuplot; install gnuplot-nox, or write .html or .jgr");
}

std::string draw_with_gnuplot(std::span<const Figure> figures, Format format) {
  require_gnuplot();
  const double height =
      std::ranges::max_element(figures, {}, &Figure::height_inches)->height_inches();
  std::string script = fmt::format(
      "set encoding utf8\nset terminal {} noenhanced font 'sans-serif,10' background 'white'\n"
      "set output 'figure'\n",
      gnuplot_terminal(format, height));
  for (const Figure& figure : figures) script += gnuplot_figure(figure, height);

  const ScratchFolder folder;
  write_file(folder.path() / "script", script);
  const Finished drawn =
      run_tool({{"gnuplot", "--default-settings", "script"}, {{"LC_ALL", "C"}}, folder.path()});
  if (!drawn.exit.ok())
    throw UserError("gnuplot {}: {}", drawn.exit.describe(), last_line(drawn.errors));
  return read_file(folder.path() / "figure");
}

}  // namespace paceline
