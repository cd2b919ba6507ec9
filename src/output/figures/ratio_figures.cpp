// A comparison's ratios with their intervals, around the margin.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "model/grouping.hpp"
#include "output/figures/axes.hpp"
#include "output/figures/kinds.hpp"
#include "output/tables/comparison_text.hpp"
#include "output/tables/numbers.hpp"

namespace paceline {
namespace {

using Verdicts = std::span<const CaseVerdict* const>;

Pen pen_of_verdict(Verdict verdict) {
  if (verdict == Verdict::slower) return {colours::vermilion, 2};
  if (verdict == Verdict::faster) return {colours::blue, 1};
  return verdict == Verdict::same ? Pen{colours::grey, 0} : Pen{colours::orange, 3};
}

// Small changes read best in percent. Large ones need a logarithmic axis of the ratio itself.
struct ChangeScale {
  bool is_log = false;

  double operator()(double ratio) const { return is_log ? ratio : 100 * (ratio - 1); }
};

ChangeScale scale_for(Verdicts verdicts) {
  const auto [least, most] = std::ranges::minmax(verdicts, {}, &CaseVerdict::ratio);
  return {least->ratio > 0 && (least->ratio < 0.5 || most->ratio > 2)};
}

// One wide interval must not squeeze the rest, so it runs off the edge, like one that has no end.
FigureAxis change_axis(Verdicts verdicts, double margin, ChangeScale scale) {
  Extent estimates{scale(1 / (1 + 1.5 * margin)), scale(1 + 1.5 * margin)};
  for (const CaseVerdict* each : verdicts) estimates.include(scale(each->ratio));
  const double reach = estimates.high - estimates.low;
  const double lowest = scale.is_log ? estimates.low / 2 : estimates.low - reach;
  Extent extent = estimates;
  for (const CaseVerdict* each : verdicts) {
    for (const double end : {each->low, each->high})
      extent.include(std::clamp(scale(end), lowest, estimates.high + reach));
  }
  if (scale.is_log) return log_axis("new cost over base cost; above 1 is worse", "×", extent);
  return linear_axis("change in cost; above 0 is worse", "%", extent);
}

Figure ratio_figure(const Comparison& comparison, Verdicts verdicts, const CaseNamer& namer) {
  const ChangeScale scale = scale_for(verdicts);
  Figure figure{.title = printable(comparison_sides(comparison)),
                .subtitle = comparison.paired ? "medians, with 90% intervals" : "stored runs",
                .x = change_axis(verdicts, comparison.margin, scale),
                .has_rows = true};
  Strings names;
  std::map<Verdict, Series> by_verdict;
  for (const CaseVerdict* each : verdicts) {
    const bool has_interval = comparison.paired || each->low > 0 || each->high > 0;
    const auto end = [&](double ratio, double edge) {
      if (!has_interval) return no_value;
      return ratio > 0 ? std::clamp(scale(ratio), figure.x.low, figure.x.high) : edge;
    };
    const char* verdict = to_string(each->verdict);
    by_verdict
        .try_emplace(each->verdict, Series{verdict, Shape::dots, pen_of_verdict(each->verdict)})
        .first->second.points.push_back(
            {scale(each->ratio), -static_cast<double>(names.size()), end(each->low, figure.x.low),
             end(each->high, figure.x.high),
             printable(
                 fmt::format("{}: {}, {}", namer(*each), format_change(each->ratio), verdict))});
    names.push_back(namer(*each));
    figure.cases.push_back(each->id.name());
  }
  figure.y = row_axis(names);
  const double margin = comparison.margin;
  add_vertical_line(figure, scale(1), "", {});
  add_vertical_line(figure, scale(1 / (1 + margin)), "", {.dash = 1});
  add_vertical_line(figure, scale(1 + margin), fmt::format("the margin, {:g}%", 100 * margin),
                    {.dash = 1});
  for (auto& [verdict, series] : by_verdict) figure.series.push_back(std::move(series));
  return figure;
}

}  // namespace

Figures ratio_figures(const Comparison& comparison) {
  std::vector<const CaseVerdict*> verdicts = pointers_to(comparison.cases);
  std::erase_if(verdicts, [](const CaseVerdict* each) { return !Extent::can_hold(each->ratio); });
  std::ranges::stable_sort(verdicts, std::greater(), &CaseVerdict::ratio);
  const CaseNamer namer(comparison.cases);
  Figures figures;
  for (std::size_t first = 0; first < verdicts.size(); first += most_figure_rows) {
    const std::size_t count = std::min(most_figure_rows, verdicts.size() - first);
    figures.push_back(ratio_figure(comparison, Verdicts(verdicts).subspan(first, count), namer));
  }
  number_figures(figures);
  return figures;
}

}  // namespace paceline
