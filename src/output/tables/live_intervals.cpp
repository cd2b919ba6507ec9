// The lines that show a comparison's intervals narrowing while it goes on.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/grouping.hpp"
#include "output/tables/comparison_text.hpp"
#include "output/tables/numbers.hpp"

namespace paceline {
namespace {

// A bar spans four margins either way from no change.
constexpr int bar_margins = 4;
constexpr int widest_margin_cells = 4;
constexpr double least_drawn_margin = 0.005;
constexpr int live_figures_width = 21;

bool is_open(const CaseVerdict* each) {
  return each->verdict == Verdict::unresolved;
}

// ····│·━━●━┿━━···· with the margin's two edges marked, and arrows where the interval goes on.
std::string interval_bar(const CaseVerdict& each, double margin, int margin_cells) {
  const int half = bar_margins * margin_cells;
  const double per_cell = std::max(margin, least_drawn_margin) / margin_cells;
  const auto cell_of = [&](double ratio, int if_unbounded) {
    if (std::isnan(ratio)) return if_unbounded;
    return static_cast<int>(std::lround(std::clamp((ratio - 1) / per_cell, -half - 1., half + 1.)));
  };
  const int edge = cell_of(1 + margin, 0);
  const int low = cell_of(each.low, -half - 1);
  const int high = cell_of(each.high, half + 1);
  const int centre = std::clamp(cell_of(each.ratio, 0), -half, half);

  const auto mark = [&](int at) {
    const bool on_edge = std::abs(at) == edge;
    const char* background = on_edge ? "│" : "·";
    if (std::isnan(each.ratio)) return background;
    if (at == -half && low < -half) return "<";
    if (at == half && high > half) return ">";
    if (at == centre) return "●";
    if (at < low || at > high) return background;
    return on_edge ? "┿" : "━";
  };
  std::string bar;
  for (int at = -half; at <= half; ++at) bar += mark(at);
  return bar;
}

std::string live_figures(const CaseVerdict& each) {
  const std::string state =
      is_open(&each) ? counted(each.rounds, "round") : to_string(each.verdict);
  return fmt::format("{:>7}  {}", format_change(each.ratio), state);
}

}  // namespace

std::vector<std::string> live_lines(const std::vector<CaseVerdict>& cases, double margin,
                                    Style style, std::size_t most_lines) {
  if (most_lines == 0) return {};
  std::vector<const CaseVerdict*> shown = pointers_to(cases);
  const std::size_t open = shown.size() - std::ranges::stable_partition(shown, is_open).size();
  if (shown.size() > most_lines) shown.resize(most_lines - 1);

  // A line that fills the last column makes some terminals move to the next.
  const int width = style.width - 1;
  const int margin_cells = std::clamp((width - 40) / 14, 1, widest_margin_cells);
  const int room = width - (2 * bar_margins * margin_cells + 1) - live_figures_width - 2;
  const CaseNamer namer(cases);
  int name_width = 0;  // over all cases, so that the bars stay put as cases are decided
  for (const CaseVerdict& each : cases) {
    if (name_width >= room) break;
    name_width = std::clamp(display_width(printable(namer(each))), name_width, room);
  }

  std::vector<std::string> lines;
  for (const CaseVerdict* each : shown) {
    const std::string line = pad_right(shorten(printable(namer(*each)), name_width), name_width) +
                             "  " + interval_bar(*each, margin, margin_cells) + live_figures(*each);
    const Colour colour = is_open(each) ? Colour::none : verdict_colour(each->verdict);
    lines.push_back(paint(shorten(line, width), colour, style));
  }
  if (shown.size() < cases.size()) {
    const std::string rest = fmt::format("and {} more, {} open", cases.size() - shown.size(),
                                         open - std::min(open, shown.size()));
    lines.push_back(paint(shorten(rest, width), Colour::dim, style));
  }
  return lines;
}

}  // namespace paceline
