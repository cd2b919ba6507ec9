#include "output/figures/axes.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "output/tables/terminal_text.hpp"

namespace paceline {
namespace {

constexpr int most_ticks = 8;
constexpr double axis_padding = 0.04;
constexpr int widest_row_name = 44;

Extent extent_along(const Figure& figure, double FigurePoint::* coordinate, bool with_spread) {
  Extent extent;
  for (const Series& series : figure.series) {
    for (const FigurePoint& point : series.points) {
      extent.include(point.*coordinate);
      if (!with_spread) continue;
      extent.include(point.low);
      extent.include(point.high);
    }
  }
  return extent;
}

std::string tick_text(double value, double largest) {
  for (const auto& [size, suffix] : {std::pair{1e12, "T"}, {1e9, "G"}, {1e6, "M"}, {1e3, "k"}}) {
    const bool is_worth_it = largest >= std::max(size, 1e5) && std::abs(value) >= size;
    if (is_worth_it) return fmt::format("{:.8g}{}", value / size, suffix);
  }
  return fmt::format("{:.8g}", value);
}

std::string power_of_two_text(int exponent) {
  constexpr std::array suffixes{"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};
  return fmt::format("{}{}", 1 << (exponent % 10), suffixes.at(exponent / 10));
}

std::string with_unit(const std::string& quantity, const std::string& unit) {
  return printable(unit.empty() ? quantity : fmt::format("{} ({})", quantity, unit));
}

// Multiples of 1, 2 or 5 times a power of ten.
std::vector<Tick> round_ticks(double low, double high, double unit_size) {
  const double least_step = (high - low) / unit_size / (most_ticks - 1);
  const double decade = std::pow(10, std::floor(std::log10(least_step)));
  double step = 10 * decade;
  for (const double factor : {5, 2, 1}) {
    if (factor * decade >= least_step) step = factor * decade;
  }
  std::vector<Tick> ticks;
  const double first = std::ceil(low / unit_size / step);
  const double largest = std::max(std::abs(low), std::abs(high)) / unit_size;
  for (int i = 0; i < most_ticks && (first + i) * step * unit_size <= high; ++i) {
    const double value = (first + i) * step + 0.0;  // never -0
    ticks.push_back({value * unit_size, tick_text(value, largest)});
  }
  return ticks;
}

std::vector<double> ticks_in_a_decade(double decades) {
  if (decades < 1.2) return {1, 1.5, 2, 3, 5, 7};
  if (decades < 2.5) return {1, 2, 5};
  if (decades < 4) return {1, 3};
  return {1};
}

std::vector<Tick> decade_ticks(double low, double high, double unit_size) {
  const double decades = std::log10(high) - std::log10(low);
  const int stride = static_cast<int>(std::ceil(decades / most_ticks));
  const std::vector<double> factors = ticks_in_a_decade(decades);
  std::vector<Tick> ticks;
  const int first = static_cast<int>(std::floor(std::log10(low / unit_size) / stride)) * stride;
  for (int power = first; power <= first + decades + stride; power += stride) {
    for (const double factor : factors) {
      const double value = factor * std::pow(10, power);
      if (value * unit_size < low || value * unit_size > high) continue;
      ticks.push_back({value * unit_size, tick_text(value, high / unit_size)});
    }
  }
  return ticks;
}

bool is_power_of_two(double value) {
  return value >= 1 && value < 0x1p63 && value == std::floor(value) &&
         std::has_single_bit(static_cast<std::uint64_t>(value));
}

}  // namespace

void Extent::include(double value) {
  if (!can_hold(value)) return;
  low = std::min(low, value);
  high = std::max(high, value);
}

Extent extent_along_x(const Figure& figure) {
  return extent_along(figure, &FigurePoint::x, figure.has_rows);
}

Extent extent_along_y(const Figure& figure) {
  return extent_along(figure, &FigurePoint::y, !figure.has_rows);
}

ShownUnit shown_unit(const std::string& unit, double typical) {
  if (unit == "B/s" || unit == "FLOP/s") return {"G" + unit, 1e9};
  if (unit != "s") return {unit};
  for (const auto& [name, size] : {std::pair{"s", 1.0}, {"ms", 1e-3}, {"µs", 1e-6}}) {
    if (std::abs(typical) >= size) return {name, size};
  }
  return {"ns", 1e-9};
}

FigureAxis linear_axis(const std::string& quantity, const std::string& unit, Extent extent) {
  if (extent.is_empty()) extent = {0, 1};
  const double size = std::max(std::abs(extent.low), std::abs(extent.high));
  const double padding =
      std::max({axis_padding * (extent.high - extent.low), 1e-4 * size, size > 0 ? 1e-150 : 1});
  const ShownUnit shown = shown_unit(unit, size);
  FigureAxis axis{.label = with_unit(quantity, shown.name),
                  .low = extent.low == 0 ? 0 : extent.low - padding,
                  .high = extent.high + padding};
  axis.ticks = round_ticks(axis.low, axis.high, shown.size);
  return axis;
}

FigureAxis log_axis(const std::string& quantity, const std::string& unit, Extent extent) {
  if (extent.is_empty()) extent = {1, 10};
  extent.high = std::max(extent.high, 1e-150);
  extent.low = std::max(extent.low, 1e-30 * extent.high);
  const double padding = std::max(std::pow(extent.high / extent.low, axis_padding), 1.05);
  const ShownUnit shown = shown_unit(unit, std::sqrt(extent.low * extent.high));
  FigureAxis axis{with_unit(quantity, shown.name), true, extent.low / padding,
                  extent.high * padding};
  const bool is_nearly_linear = axis.high < 3.5 * axis.low;
  axis.ticks = (is_nearly_linear ? round_ticks : decade_ticks)(axis.low, axis.high, shown.size);
  return axis;
}

FigureAxis size_axis(const std::string& label, const Figure& figure) {
  const Extent extent = extent_along_x(figure);
  bool are_powers_of_two = !extent.is_empty();
  for (const Series& series : figure.series) {
    are_powers_of_two =
        are_powers_of_two && std::ranges::all_of(series.points, is_power_of_two, &FigurePoint::x);
  }
  if (extent.low <= 0) return linear_axis(label, "", extent);
  FigureAxis axis = log_axis(label, "", extent);
  if (!are_powers_of_two) return axis;

  axis.ticks.clear();
  const int first = std::ilogb(extent.low);
  const int last = std::ilogb(extent.high);
  const int stride = std::max(1, (last - first + most_ticks) / (most_ticks + 1));
  for (int exponent = first; exponent <= last; exponent += stride) {
    axis.ticks.push_back({std::ldexp(1, exponent), power_of_two_text(exponent)});
  }
  return axis;
}

FigureAxis date_axis(Extent extent) {
  constexpr double day = 86400;
  constexpr int most_dates = 5;
  const double padding = std::max(axis_padding * (extent.high - extent.low), 5.0);
  FigureAxis axis{
      .label = "date (UTC)", .low = extent.low - padding, .high = extent.high + padding};
  const double least_step = (axis.high - axis.low) / most_dates;
  double step = day * std::ceil(least_step / day);
  for (const double shorter : {day / 2, day / 4, 7200.0, 3600.0, 900.0, 300.0, 60.0, 15.0, 5.0}) {
    if (shorter >= least_step) step = shorter;
  }
  const char* form_within_day = step >= 60 ? "{:%m-%d %R}" : "{:%T}";
  const char* form = step >= day ? "{:%F}" : form_within_day;
  const double first = std::ceil(axis.low / step) * step;
  for (int i = 0; first + i * step <= axis.high; ++i) {
    const auto time = static_cast<std::time_t>(first + i * step);
    axis.ticks.push_back({first + i * step, fmt::format(fmt::runtime(form), fmt::gmtime(time))});
  }
  return axis;
}

FigureAxis row_axis(const Strings& names) {
  FigureAxis axis{.low = 0.3 - static_cast<double>(names.size()), .high = 0.7};
  for (std::size_t row = 0; row < names.size(); ++row) {
    if (names[row].empty()) continue;
    axis.ticks.push_back(
        {0.0 - static_cast<double>(row), shorten(printable(names[row]), widest_row_name)});
  }
  return axis;
}

void add_vertical_line(Figure& figure, double x, const std::string& label, const Pen& pen) {
  figure.series.push_back({label, Shape::line, pen, {{x, figure.y.low}, {x, figure.y.high}}});
}

void keep_positive(Figure& figure) {
  std::size_t dropped = 0;
  for (Series& series : figure.series) {
    dropped += std::erase_if(series.points, [](const FigurePoint& point) { return point.y <= 0; });
    std::erase_if(series.points, [](const FigurePoint& point) { return !std::isfinite(point.y); });
    for (FigurePoint& point : series.points) {
      const bool has_range = point.low > 0 && std::isfinite(point.high);
      if (!has_range) point.low = point.high = no_value;
    }
  }
  std::erase_if(figure.series, [](const Series& series) { return series.points.empty(); });
  if (dropped == 0) return;
  figure.subtitle = join_present(
      {figure.subtitle, counted(dropped, "point") + " at or below zero left out"}, "; ");
}

}  // namespace paceline
