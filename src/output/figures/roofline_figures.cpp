// For each device, its cases under the ceilings that a probe measured.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/probe_readings.hpp"
#include "model/grouping.hpp"
#include "output/figures/axes.hpp"
#include "output/figures/kinds.hpp"
#include "output/tables/numbers.hpp"
#include "output/tables/terminal_text.hpp"

namespace paceline {
namespace {

bool fits_a_roofline(const PlottedCase* each) {
  const Result& result = *each->result;
  return result.bound() && result.bytes > 0 && result.flops > 0 &&
         result.ceiling->bytes_per_second > 0 && result.ceiling->flops_per_second > 0;
}

struct Roofs {
  std::map<double, std::string> levels;  // by bytes a second
  std::map<double, std::string> peaks;   // by flops a second

  double widest() const { return levels.rbegin()->first; }
  double highest() const { return peaks.rbegin()->first; }
};

void add_roofs(Figure& figure, const Roofs& roofs) {
  int dash = 0;
  for (const auto& [rate, level] : roofs.levels) {
    figure.series.push_back(
        {printable(fmt::format("{}, {} GB/s", level, format_number(rate / 1e9))),
         Shape::line,
         {colours::grey, 0, dash++ % Pen::styles},
         {{figure.x.low, figure.x.low * rate}, {roofs.highest() / rate, roofs.highest()}}});
  }
  dash = 0;
  for (const auto& [rate, type] : roofs.peaks) {
    figure.series.push_back(
        {printable(fmt::format("{} peak, {} GFLOP/s", type, format_number(rate / 1e9))),
         Shape::line,
         {colours::vermilion, 0, dash++ % Pen::styles},
         {{rate / roofs.widest(), rate}, {figure.x.high, rate}}});
  }
}

// The fastest case of each benchmark bears its name, unless another name is in the way.
void name_benchmarks(Figure& figure, const std::map<std::string, FigurePoint*>& fastest) {
  const auto distance = [](const FigureAxis& axis, double one, double other) {
    return std::abs(std::log(one / other)) / std::log(axis.high / axis.low);
  };
  std::vector<const FigurePoint*> named;
  for (const auto& [name, point] : fastest) {
    const auto is_near = [&, point = point](const FigurePoint* other) {
      return distance(figure.x, point->x, other->x) < 0.15 &&
             distance(figure.y, point->y, other->y) < 0.045;
    };
    if (std::ranges::any_of(named, is_near)) continue;
    point->caption = shorten(printable(name.substr(name.rfind('/') + 1)), 16);
    named.push_back(point);
  }
}

Figure roofline_figure(const std::string& hardware, const std::vector<const PlottedCase*>& cases) {
  Figure figure{.title = "Roofline", .subtitle = printable(hardware)};
  Roofs roofs;
  std::map<std::string, FigurePoint*> fastest;
  for (const auto& [column, members] : group_in_order(cases, &PlottedCase::column)) {
    Series& series = figure.series.emplace_back(
        Series{printable(column), Shape::dots, pen_of_column(members[0]->result->id.column())});
    series.points.reserve(members.size());
    for (const PlottedCase* each : members) {
      const Result& result = *each->result;
      roofs.levels[result.ceiling->bytes_per_second] = result.ceiling->level;
      roofs.peaks[result.ceiling->flops_per_second] = result.ceiling->type;
      figure.cases.push_back(result.id.name());
      FigurePoint& point =
          series.points.emplace_back(FigurePoint{.x = *result.flops / *result.bytes,
                                                 .y = *result.flops / each->metric().value,
                                                 .note = each->note()});
      FigurePoint*& best = fastest[each->benchmark];
      if (!best || point.y > best->y) best = &point;
    }
  }
  Extent intensities = extent_along_x(figure);
  intensities.include(roofs.peaks.begin()->first / roofs.widest());
  intensities.include(roofs.highest() / roofs.levels.begin()->first);
  figure.x =
      log_axis("arithmetic intensity", "FLOP/B", {intensities.low / 2, intensities.high * 4});
  add_roofs(figure, roofs);
  figure.y = log_axis("arithmetic", "FLOP/s", extent_along_y(figure));
  name_benchmarks(figure, fastest);
  return figure;
}

}  // namespace

Figures roofline_figures(const PlottedCases& cases, const PlotOptions& /*options*/) {
  std::vector<const PlottedCase*> fitting = pointers_to(cases);
  std::erase_if(fitting, std::not_fn(fits_a_roofline));
  const auto hardware = [](const PlottedCase* each) {
    return hardware_and_machine_of(*each->result);
  };
  Figures figures;
  for (const auto& [name, members] : group_in_order(fitting, hardware))
    figures.push_back(roofline_figure(name, members));
  return figures;
}

}  // namespace paceline
