#include "kinds/command/driver/printed_metrics.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "drivers/line_search.hpp"
#include "drivers/session.hpp"
#include "formats/scan.hpp"
#include "model/units.hpp"

namespace paceline {
namespace {

// 1 250, 1,250.5 and 1,250,000 can only be grouped, whereas 1,250 may have a decimal comma.
std::string without_grouping(std::string_view number) {
  const std::size_t point = number.find('.');
  const bool has_blanks = has_text(number, " ");
  const char mark = has_blanks ? ' ' : ',';
  const Strings groups = split(number.substr(0, point), mark);
  const auto has_three_digits = [](const std::string& group) {
    return group.size() == 3 && is_digits(group);
  };
  const bool is_grouped =
      groups.size() > (point == std::string_view::npos && !has_blanks ? 2 : 1) &&
      is_digits(groups[0]) && groups[0].size() <= 3 &&
      std::all_of(groups.begin() + 1, groups.end(), has_three_digits) &&
      number.find(mark, point) == std::string_view::npos;
  return is_grouped ? replace_all(number, std::string{mark}, "") : std::string(number);
}

double printed_number(const std::string& name, const LineMatch& found) {
  const auto refusal = [&](const std::string& cause) {
    return CaseEnded(Status::failed,
                     fmt::format(R"(in line {} of the output, the pattern of {} matched "{}", {})",
                                 found.line, name, found.group, cause));
  };
  if (!found.longer_number.empty()) {
    throw refusal(fmt::format(
        R"(which is only a part of "{}"; let the group take the whole number, or, if these )"
        "are two numbers, write their separator into the pattern",
        found.longer_number));
  }
  const std::string_view text =
      std::string_view(found.group).substr(found.group.starts_with('+') ? 1 : 0);
  if (const auto number = finite_number(without_grouping(text))) return *number;
  throw refusal(has_text(text, ",")
                    ? R"(which is no plain number; env = { LC_ALL = "C" } may make it one)"
                    : "which is no plain number");
}

}  // namespace

std::vector<Metric> PrintedMetrics::read(std::string_view text) const {
  std::vector<Metric> metrics;
  for (const MetricPattern& pattern : wanted_) {
    const std::optional<LineMatch> found = first_match_in(text, pattern.pattern);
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
