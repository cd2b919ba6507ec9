#include "formats/column_totals.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace paceline {
namespace {

using TotalKind = ColumnTotals::Kind;

constexpr const char* total_row_advice =
    "it seems to be a row of totals; delete it, or rename that benchmark";

// Benchmarks have all these names too.
TotalKind kind_of_total(const Strings& fields) {
  static const auto labels = std::to_array<std::pair<TotalKind, Words>>(
      {{TotalKind::total, {"total", "totals", "subtotal", "grandtotal"}},
       {TotalKind::sum_or_mean,
        {"sum", "average", "avg", "mean", "overall", "all", "summe", "gesamt", "somme", "geomean",
         "geometricmean", "mittelwert", "moyenne"}},
       {TotalKind::median, {"median"}},
       {TotalKind::least, {"min", "minimum", "lowest"}},
       {TotalKind::most, {"max", "maximum", "highest"}},
       {TotalKind::deviation,
        {"stdev", "stdevs", "stdevp", "stddev", "std", "sd", "standarddeviation", "var",
         "variance"}},
       {TotalKind::count, {"count"}}});
  const auto first = std::ranges::find_if(fields, [](auto& field) { return !field.empty(); });
  if (first == fields.end() || first->size() > 32) return TotalKind::none;
  // Each start that ends with a word, as "Mean" of "Mean (all)".
  std::string label;
  for (std::string word : split(replace_all(lower_case(*first), "(", " "), ' ')) {
    std::erase_if(word, [](char letter) { return letter == '.' || letter == ':'; });
    label += word;
    for (const auto& [kind, spellings] : labels) {
      if (std::ranges::count(spellings, label) > 0) return kind;
    }
  }
  return TotalKind::none;
}

// A spreadsheet saves numbers as it shows them, rounded.
bool is_shown_as(double exact, std::string_view cell, double value, double relative = 0.005) {
  const std::size_t point = cell.find('.');
  const auto decimals =
      static_cast<double>(point == std::string_view::npos ? 0 : cell.size() - point - 1);
  const bool has_exponent = cell.find_first_of("eE") != std::string_view::npos;
  const double rounding = has_exponent ? 0 : 0.5 * std::pow(10, -decimals);
  return std::abs(value - exact) <= std::max(relative * std::abs(exact), rounding);
}

}  // namespace

void ColumnTotals::Column::add(double value) {
  least = count == 0 ? value : std::min(least, value);
  most = count == 0 ? value : std::max(most, value);
  if (count > 0) squares += std::pow(value - sum / count, 2) * count / (count + 1);
  sum += value;
  log_sum += std::log(value);
  since_total += value;
  ++count;
  lower_half.push(value);
  upper_half.push(lower_half.top());
  lower_half.pop();
  if (upper_half.size() > lower_half.size()) {
    lower_half.push(upper_half.top());
    upper_half.pop();
  }
}

bool ColumnTotals::Column::learns_nothing_from(double value) const {
  return value == 0 || count == 0 || (count > 1 && value == least && value == most);
}

// What a row of this kind may hold.
std::vector<double> ColumnTotals::Column::statistics(Kind kind) const {
  switch (kind) {
    case Kind::median:
      return {lower_half.size() > upper_half.size() ? lower_half.top()
                                                    : (lower_half.top() + upper_half.top()) / 2};
    case Kind::least:
      return {least};
    case Kind::most:
      return {most};
    case Kind::deviation: {
      const double of_sample = squares / std::max(count - 1, 1.0);
      return {of_sample, std::sqrt(of_sample), squares / count, std::sqrt(squares / count)};
    }
    case Kind::count:
      return {count};
    default:
      return {sum, since_total, sum / count, std::exp(log_sum / count)};
  }
}

// The numbers that are this statistic of their column, and those that are not.
std::pair<int, int> ColumnTotals::count_fits(const Strings& fields, Kind kind) const {
  int fitting = 0;
  int other = 0;
  // An extreme is one of the cells, so their own rounding does not add up in it.
  const double relative = kind == Kind::least || kind == Kind::most ? 0 : 0.005;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const Column& column = columns_[i];
    const double value = finite_number(fields[i]).value_or(0);
    if (column.learns_nothing_from(value)) continue;
    const auto is_shown = [&](double exact) {
      return is_shown_as(exact, fields[i], value, relative);
    };
    ++(std::ranges::any_of(column.statistics(kind), is_shown) ? fitting : other);
  }
  return {fitting, other};
}

bool ColumnTotals::is_total(const Strings& fields, const TextLine& line) {
  columns_.resize(std::max(columns_.size(), fields.size()));
  const Kind kind = kind_of_total(fields);
  // Google Benchmark quotes every name, and a spreadsheet only where it must.
  const bool is_quoted = line.text.starts_with('"');
  if (kind == Kind::total ? rows_ > 0 : kind != Kind::none && rows_ > 1 && !is_quoted) {
    const auto [fitting, other] = count_fits(fields, kind);
    if (fitting > 0 && other == 0) {
      if (kind == Kind::total || kind == Kind::sum_or_mean) {
        for (Column& column : columns_) column.since_total = 0;
      }
      return true;
    }
    if (fitting > 0 && kind == Kind::total && !is_quoted) {
      throw line.error(total_row_advice);
    }
  }
  if (rows_++ == 0 && kind == Kind::total && !is_quoted) top_.emplace(fields, line);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (const auto value = finite_number(fields[i])) columns_[i].add(*value);
  }
  return false;
}

void ColumnTotals::refuse_total_on_top() const {
  if (!top_ || rows_ < 3) return;
  const auto& [fields, line] = *top_;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const double value = finite_number(fields[i]).value_or(0);
    if (value != 0 && is_shown_as(columns_[i].sum - value, fields[i], value))
      throw line.error(total_row_advice);
  }
}

}  // namespace paceline
