// The colour, marker and dash that each series gets.
#include <algorithm>
#include <array>
#include <set>

#include "drivers/driver.hpp"
#include "output/figures/figure.hpp"

namespace paceline {

Pen numbered_pen(std::size_t number) {
  using namespace colours;
  constexpr std::array all{blue, vermilion, green, purple, orange, sky, grey};
  return {all.at(number % all.size()), static_cast<int>(number % Pen::styles),
          static_cast<int>(number / all.size() % Pen::styles)};
}

Pen pen_of_column(const std::string& column) {
  const Strings parts = split(column.substr(0, column.find('@')), ':');
  const Backend* backend = backend_like(parts.empty() ? "" : parts.front());
  const Strings variants{"", "tuned", "vendor"};  // any other has the style after these
  const auto variant = std::ranges::find(variants, parts.size() < 2 ? "" : parts[1]);
  const int style = static_cast<int>(variant - variants.begin());
  return {backend == nullptr ? colours::vermilion : backend->colour, style, style};
}

void tell_pens_apart(std::vector<Series>& series) {
  const auto style_of = [](const Pen& pen) { return std::tuple(pen.colour, pen.marker, pen.dash); };
  const bool are_alike = std::ranges::all_of(
      series, [&](const Series& each) { return style_of(each.pen) == style_of(series[0].pen); });
  std::set<std::tuple<std::string, int, int>> taken;
  for (std::size_t i = 0; i < series.size(); ++i) {
    Pen& pen = series[i].pen;
    if (are_alike && series.size() > 1) pen = numbered_pen(i);
    for (int turn = 1; turn < Pen::styles * Pen::styles && taken.contains(style_of(pen)); ++turn) {
      pen.marker = (pen.marker + 1) % Pen::styles;
      if (turn % Pen::styles != 0) pen.dash = (pen.dash + 1) % Pen::styles;
    }
    taken.insert(style_of(pen));
  }
}

}  // namespace paceline
