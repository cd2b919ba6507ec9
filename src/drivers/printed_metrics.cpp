#include "drivers/printed_metrics.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "drivers/session.hpp"
#include "formats/scan.hpp"
#include "model/units.hpp"

namespace paceline {
namespace {

// std::regex uses stack in proportion to the text.
constexpr std::size_t longest_searched_line = 4096;

double printed_number(const std::string& name, std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc() && end == text.data() + text.size() && std::isfinite(number))
    return number;
  throw CaseEnded(
      Status::failed,
      fmt::format("the pattern of {} matched \"{}\", which is no plain number", name, text));
}

}  // namespace

std::optional<std::string> first_match_in(std::string_view text, const std::regex& expression) {
  LineScanner lines(text);
  while (const auto line = lines.next()) {
    if (line->raw.size() > longest_searched_line) continue;
    const std::string searched(line->raw.substr(0, line->raw.find_last_not_of('\r') + 1));
    std::smatch match;
    if (std::regex_search(searched, match, expression)) return match.str(1);
  }
  return std::nullopt;
}

PrintedMetrics::PrintedMetrics(const std::vector<MetricPattern>& patterns) {
  for (const MetricPattern& pattern : patterns) wanted_.emplace_back(pattern, pattern.pattern);
}

std::vector<Metric> PrintedMetrics::read(std::string_view text) const {
  std::vector<Metric> metrics;
  for (const auto& [pattern, expression] : wanted_) {
    const std::optional<std::string> found = first_match_in(text, expression);
    if (!found) {
      throw CaseEnded(Status::failed,
                      fmt::format("no line of the output matches the pattern of {}: {}",
                                  pattern.name, pattern.pattern));
    }
    const std::optional<double> to_seconds = conversion_factor(pattern.unit, "s");
    metrics.push_back({.name = pattern.name,
                       .unit = to_seconds ? "s" : pattern.unit,
                       .better = pattern.better,
                       .samples = {printed_number(pattern.name, *found) * to_seconds.value_or(1)}});
  }
  return metrics;
}

}  // namespace paceline
