#include "output/tables/run_cell.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "output/tables/numbers.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

// no_value unless the case passed and its main metric is a time.
double seconds_of(const Result* result) {
  const Metric* main = result ? result->main_metric() : nullptr;
  return main && main->unit == "s" && main->better == Better::lower ? main->value : no_value;
}

std::string check_word(const Result& result) {
  constexpr std::array words{"ok", "WRONG", "FAILED", "TIMEOUT", "skipped"};
  if (result.status == Status::ok && result.verified != true) return "unchecked";
  return words.at(static_cast<std::size_t>(result.status));
}

// Below 1, two digits keep a column as narrow as three do above it.
std::string narrow_number(double value) {
  if (value >= 0.995 || value < 1e-3) return format_number(value);
  return fmt::format("{:#.2g}", value);
}

std::string rate_text(const Result& result, double seconds) {
  const double bytes = result.bytes.value_or(0);
  const double flops = result.flops.value_or(0);
  if (flops > 0 && flops >= bytes) return narrow_number(flops / seconds / 1e9) + " GFLOP/s";
  return bytes > 0 ? narrow_number(bytes / seconds / 1e9) + " GB/s" : "";
}

std::string speed_up_text(const GridCell& cell, double seconds) {
  const double reference = seconds_of(cell.reference);
  if (!is_measurable(reference)) return "";
  const bool flagged = !cell.result->doubts.empty() || !cell.reference->doubts.empty();
  return narrow_number(reference / seconds) + (flagged ? "×!" : "×");
}

std::string share_text(const Result& result) {
  const std::optional<Bound> bound = result.bound();
  if (!bound) return "";
  return fmt::format("{} of {}{}", format_percent(bound->share), printable(bound->name),
                     bound->is_arithmetic ? " peak" : "");
}

std::string cache_text(const Result& result) {
  if (!ran_from_cache(result)) return "";
  const double cold = result.value_of(cold_metric);
  return "in " + printable(result.details.level) +
         (is_measurable(cold) ? ", cold " + format_seconds(cold) : "");
}

std::string spread_text(const Result& result) {
  const double spread = relative_spread(result.metrics.front().samples);
  return (std::isfinite(spread) ? "±" + format_percent(spread) : "") +
         (result.steady == false ? "?" : "");
}

std::string further_metrics(const Result& result) {
  Strings parts;
  for (std::size_t i = 1; i < result.metrics.size(); ++i) {
    const Metric& metric = result.metrics[i];
    parts.push_back(metric.name + " " + format_quantity(metric.value, metric.unit));
  }
  return printable(join(parts));
}

CellText describe_cell(const GridCell& cell, Footnotes& footnotes) {
  const Result& result = *cell.result;
  CellText text{.column = cell.column, .check = check_word(result) + footnotes.add(result)};
  if (result.status != Status::ok) {
    text.colour = result.is_failure() ? Colour::red : Colour::dim;
    return text;
  }
  if (!result.doubts.empty()) text.colour = Colour::yellow;
  if (!is_native_backend(result.id.backend)) text.further = further_metrics(result);
  const double seconds = seconds_of(&result);
  text.below_resolution = seconds <= 0;
  if (text.below_resolution || result.metrics.empty()) return text;

  const Metric& main = result.metrics.front();
  text.value = printable(format_quantity(main.value, main.unit));
  if (!result.doubts.empty()) text.value += "!";
  text.spread = spread_text(result);
  if (is_measurable(seconds)) {
    text.rate = rate_text(result, seconds);
    text.share = share_text(result);
    text.cache = cache_text(result);
    text.speed_up = speed_up_text(cell, seconds);
  }
  if (main.name != "time") text.value += " " + printable(main.name);
  return text;
}

std::string_view number_part(std::string_view quantity) {
  return quantity.substr(0, quantity.find(' '));
}

std::string align_number(const std::string& quantity, int number_width) {
  const std::string_view number = number_part(quantity);
  return pad_left(number, number_width) + quantity.substr(number.size());
}

void widen(int& width, std::string_view text) {
  width = std::max(width, display_width(text));
}

}  // namespace

std::string CellText::plain() const {
  return join_present({below_resolution ? "below the clock's resolution" : value, spread, rate,
                       share, speed_up, cache, check},
                      " ");
}

std::vector<CellText> describe_row(const GridRow& row, Footnotes& footnotes) {
  std::vector<CellText> cells;
  cells.reserve(row.cells.size());
  std::size_t rivals = 0;
  std::size_t fastest = 0;
  for (const GridCell& cell : row.cells) {
    const double seconds = seconds_of(cell.result);
    if (is_measurable(seconds) && !cell.result->has_doubtful_time()) {
      if (rivals == 0 || seconds < seconds_of(row.cells[fastest].result)) fastest = cells.size();
      ++rivals;
    }
    cells.push_back(describe_cell(cell, footnotes));
  }
  if (rivals > 1) cells[fastest].colour = Colour::green;
  return cells;
}

int CellLine::width() const {
  return display_width(left) + (right.empty() ? 0 : 1 + display_width(right));
}

std::string CellLine::spread_over(int cell_width) const {
  if (right.empty()) return left;
  return pad_right(left + " ", cell_width - display_width(right)) + right;
}

void CellShape::include(const CellText& cell) {
  widen(value_number_, number_part(cell.value));
  widen(value_unit_, cell.value.substr(number_part(cell.value).size()));
  widen(rate_number_, number_part(cell.rate));
  widen(rate_unit_, cell.rate.substr(number_part(cell.rate).size()));
  widen(spread_, cell.spread);
  widen(share_, cell.share);
  widen(speed_up_, cell.speed_up);
  widen(cache_, cell.cache);
}

std::vector<CellLine> CellShape::lay_out(const CellText& cell, bool two_lines) const {
  if (cell.below_resolution && two_lines)
    return {{"below the clock's"}, {"resolution", cell.check}};
  if (cell.value.empty()) return {{cell.plain()}};
  if (!two_lines) {
    return {{join_present(
        {pad_right(align_number(cell.value, value_number_), value_number_ + value_unit_),
         pad_right(cell.spread, spread_),
         pad_right(align_number(cell.rate, rate_number_), rate_number_ + rate_unit_),
         pad_left(cell.share, share_), pad_left(cell.speed_up, speed_up_),
         pad_right(cell.cache, cache_), cell.check},
        "  ")}};
  }
  const int number = std::max(value_number_, rate_number_);
  const std::string value = align_number(cell.value, number);
  std::vector<CellLine> lines{{value, join_present({cell.spread, cell.check}, " ")},
                              {align_number(cell.rate, number), cell.speed_up}};
  if (cell.rate.empty() && cell.speed_up.empty()) lines = {{value, cell.spread}, {"", cell.check}};
  if (!cell.share.empty()) lines.push_back({align_number(cell.share, number)});
  if (!cell.cache.empty()) lines.push_back({cell.cache});
  return lines;
}

}  // namespace paceline
