// Reads a text as a result file, and puts what came of it into lines that a test can compare.
#pragma once

#include <gmock/gmock.h>

#include "import/known_formats.hpp"
#include "support/sample_records.hpp"

namespace paceline::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

inline paceline::Run run_in(const std::string& text, const std::string& file = "f") {
  return std::get<paceline::Run>(read_results(text, file).at(0));
}

inline std::string error_in(const std::string& text) {
  return user_error_of([&] { read_results(text, "f"); });
}

// Such as "time=2e-09 s", "rate=3 GB/s higher" or "hits=7 unknown".
inline std::string metric_line(const Metric& metric) {
  std::string line = fmt::format("{}={:.9g}", metric.name, metric.value);
  if (!metric.unit.empty()) line += " " + metric.unit;
  if (metric.better != Better::lower) line += fmt::format(" {}", to_string(metric.better));
  return line;
}

// The name, and then the main metric or the status.
inline Strings case_lines(const std::vector<Result>& results) {
  Strings lines;
  lines.reserve(results.size());
  for (const Result& result : results) {
    EXPECT_EQ(result.metrics.empty(), result.status != Status::ok) << result.id.name();
    lines.push_back(fmt::format(
        "{} {}", result.id.name(),
        result.metrics.empty() ? to_string(result.status) : metric_line(result.metrics.front())));
  }
  return lines;
}

inline Strings cases_in(const std::string& text) {
  return case_lines(run_in(text).results);
}

// Of the first case.
inline Strings metrics_in(const std::string& text) {
  const paceline::Run run = run_in(text);
  Strings lines;
  std::ranges::transform(run.results.at(0).metrics, std::back_inserter(lines), metric_line);
  return lines;
}

inline std::string replaced(const std::string& text, char letter, std::string_view with) {
  return join(split(text, letter), with);
}

// Wherever the text is cut off, it is refused or gives only main values that the whole has too.
inline void expect_no_cut_misreads(const std::string& text) {
  Strings whole;
  for (const Result& result : run_in(text).results) {
    if (!result.metrics.empty()) whole.push_back(metric_line(result.metrics.front()));
  }
  for (std::size_t size = 0; size < text.size(); ++size) {
    const std::string part = text.substr(0, size);
    if (error_in(part).starts_with("f: ")) continue;
    for (const Result& result : run_in(part).results) {
      if (result.metrics.empty()) continue;
      EXPECT_THAT(whole, testing::Contains(metric_line(result.metrics.front()))) << part;
    }
  }
}

}  // namespace paceline::test
