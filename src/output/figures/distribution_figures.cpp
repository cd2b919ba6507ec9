// A histogram of each case's samples.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "output/figures/axes.hpp"
#include "output/figures/kinds.hpp"
#include "output/tables/numbers.hpp"
#include "output/tables/terminal_text.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

constexpr std::size_t fewest_histogram_samples = 5;

// A few far samples would squeeze all the others into one column. The subtitle counts them.
Extent extent_without_outliers(const std::vector<double>& samples) {
  const double first = quantile(samples, 0.25);
  const double third = quantile(samples, 0.75);
  const double reach = 10 * (third - first);
  Extent extent;
  for (const double sample : samples) {
    if (reach == 0 || (sample >= first - reach && sample <= third + reach)) extent.include(sample);
  }
  return extent;
}

Figure distribution_figure(const PlottedCase& each, const std::vector<double>& samples) {
  const Metric& metric = each.metric();
  const Extent extent = extent_without_outliers(samples);
  const auto bins = static_cast<std::size_t>(std::clamp(2 * std::sqrt(samples.size()), 5.0, 60.0));
  const double span = std::max({extent.high - extent.low, 1e-3 * std::abs(extent.high), 1e-15});
  const double width = span / static_cast<double>(bins - 1);
  std::vector<std::size_t> counts(bins);
  std::size_t outliers = 0;
  for (const double sample : samples) {
    const bool is_outlier = sample < extent.low || sample > extent.high;
    ++(is_outlier ? outliers : counts.at(std::lround((sample - extent.low) / width)));
  }

  Series columns{"", Shape::column, pen_of_column(each.result->id.column()), {}, 0.92 * width};
  for (std::size_t bin = 0; bin < bins; ++bin) {
    if (counts[bin] == 0) continue;
    const double middle = extent.low + static_cast<double>(bin) * width;
    columns.points.push_back({middle, static_cast<double>(counts[bin]), 0, no_value,
                              printable(counted(counts[bin], "sample") + " near " +
                                        format_quantity(middle, metric.unit))});
  }
  const std::string beyond =
      outliers == 0 ? ""
                    : fmt::format("{} beyond the axis, up to {}", outliers,
                                  format_quantity(std::ranges::max(samples), metric.unit));
  Figure figure{.title = printable(each.row() + " on " + each.column),
                .subtitle = printable(join_present(
                    {devices_text({&each}), counted(samples.size(), "sample"), beyond}, "; ")),
                .series = {columns},
                .cases = {each.result->id.name()}};
  figure.x = linear_axis(metric.name, metric.unit, {extent.low - width, extent.low + span + width});
  figure.y = linear_axis("samples", "", extent_along_y(figure));
  std::erase_if(figure.y.ticks, [](const Tick& tick) { return tick.at != std::round(tick.at); });
  add_vertical_line(figure, median(samples),
                    printable("median, " + format_quantity(median(samples), metric.unit)),
                    {colours::purple, 0, 1});
  return figure;
}

}  // namespace

Figures distribution_figures(const PlottedCases& cases, const PlotOptions& /*options*/) {
  Figures figures;
  for (const PlottedCase& each : cases) {
    std::vector<double> samples = each.metric().samples;
    std::erase_if(samples, [](double sample) { return !Extent::can_hold(sample); });
    if (samples.size() >= fewest_histogram_samples)
      figures.push_back(distribution_figure(each, samples));
  }
  return figures;
}

}  // namespace paceline
