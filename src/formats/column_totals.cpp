#include "formats/column_totals.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace paceline {
namespace {

std::string label_of_row(const Strings& fields) {
  const auto first = std::ranges::find_if(fields, [](auto& field) { return !field.empty(); });
  if (first == fields.end() || first->size() > 16) return "";
  const std::string label = lower_case(*first);
  return label.substr(0, label.find_last_not_of(": ") + 1);
}

bool says_total(const std::string& label) {
  return label == "total" || label == "totals" || label == "subtotal" || label == "grand total";
}

// Benchmarks have these names too.
bool may_say_total(const std::string& label) {
  constexpr auto labels =
      std::to_array<std::string_view>({"sum", "average", "avg", "mean", "overall", "all", "summe",
                                       "gesamt", "somme", "geomean", "geometric mean"});
  return std::ranges::count(labels, label) > 0;
}

}  // namespace

void ColumnTotals::Column::add(double value) {
  least = count == 0 ? value : std::min(least, value);
  most = count == 0 ? value : std::max(most, value);
  sum += value;
  log_sum += std::log(value);
  since_total += value;
  ++count;
}

bool ColumnTotals::Column::learns_nothing_from(double value) const {
  return value == 0 || count == 0 || (count > 1 && value == least && value == most);
}

// A spreadsheet saves numbers as it shows them, rounded.
bool ColumnTotals::Column::is_summed_up_by(double value) const {
  const auto is_near = [&](double exact) {
    return std::abs(value - exact) <= 0.005 * std::abs(exact) || value == std::round(exact);
  };
  return is_near(sum) || is_near(since_total) || is_near(sum / count) ||
         is_near(std::exp(log_sum / count));
}

bool ColumnTotals::is_total(const Strings& fields, const TextLine& line) {
  columns_.resize(std::max(columns_.size(), fields.size()));
  const std::string label = label_of_row(fields);
  // Google Benchmark quotes every name, and a spreadsheet only where it must.
  const bool is_quoted = line.text.starts_with('"');
  if (says_total(label) ? rows_ > 0 : may_say_total(label) && rows_ > 1 && !is_quoted) {
    int fitting = 0;
    int other = 0;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const Column& column = columns_[i];
      const double value = finite_number(fields[i]).value_or(0);
      if (!column.learns_nothing_from(value)) ++(column.is_summed_up_by(value) ? fitting : other);
    }
    if (fitting > 0 && other == 0) {
      for (Column& column : columns_) column.since_total = 0;
      return true;
    }
    if (fitting > 0 && says_total(label) && !is_quoted) {
      throw line.error("it seems to be a row of totals; delete it, or rename that benchmark");
    }
  }
  ++rows_;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (const auto value = finite_number(fields[i])) columns_[i].add(*value);
  }
  return false;
}

}  // namespace paceline
