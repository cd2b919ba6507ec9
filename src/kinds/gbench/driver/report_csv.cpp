// Reads the CSV that Google Benchmark writes, with or without its lines of context.
#include <algorithm>
#include <array>

#include "formats/csv_rows.hpp"
#include "formats/foreign.hpp"
#include "kinds/gbench/driver/cases.hpp"
#include "kinds/gbench/driver/reports.hpp"

namespace paceline {
namespace {

std::optional<CsvRows> gbench_csv_rows(std::string_view text) {
  return CsvRows::find(text, {"name", "iterations", "real_time", "cpu_time"});
}

std::vector<Metric> gbench_csv_numbers(const CsvRows& rows) {
  constexpr auto no_counters =
      std::to_array<std::string_view>({"", "name", "iterations", "real_time", "cpu_time",
                                       "time_unit", "label", "error_occurred", "error_message"});
  const bool has_unit = std::ranges::count(rows.header(), "time_unit") > 0;
  const std::string_view unit = has_unit ? rows.field("time_unit") : "ns";
  const auto time = gbench_time("time", rows.number("real_time"), unit);
  if (!time) throw rows.line().error(fmt::format("\"{}\" is no unit of time", unit));
  std::vector<Metric> numbers{*time, *gbench_time("cpu_time", rows.number("cpu_time"), unit)};
  for (const std::string& column : rows.header()) {
    if (std::ranges::count(no_counters, column) > 0) continue;
    // Other text is the library's nan, or a column of remarks.
    const std::string_view cell = rows.field(column);
    const bool is_meant_as_number =
        finite_number(cell) || stands_for_no_number(cell) ||
        (!cell.empty() && cell.find_first_not_of("0123456789.,' ") == std::string_view::npos);
    if (is_meant_as_number) numbers.push_back(gbench_counter(column, rows.number(column)));
  }
  return numbers;
}

bool is_gbench_csv(std::string_view text) {
  return gbench_csv_rows(text).has_value();
}

Run run_from_gbench_csv(std::string_view text) {
  CsvRows rows = *gbench_csv_rows(text);
  GbenchCases cases;
  while (rows.next()) {
    GbenchRow row{.name = std::string(rows.label("name")), .follows_header = rows.follows_header()};
    if (is_gbench_fit(row.name)) continue;
    const std::string error = lower_case(rows.field("error_occurred"));
    if (error == "true" || (error == "false" && rows.field("real_time").empty())) {
      row.status = error == "true" ? Status::failed : Status::skipped;
      row.message = rows.field("error_message");
    } else {
      row.iterations = rows.number("iterations");
      if (row.name.ends_with("_cv") && rows.field("time_unit").empty()) continue;
      row.numbers = gbench_csv_numbers(rows);
    }
    cases.add(std::move(row));
  }
  return gbench_text_run(std::move(cases), text);
}

}  // namespace

KnownFormat gbench_csv_format() {
  return text_format<run_from_gbench_csv>(gbench_driver, is_gbench_csv);
}

}  // namespace paceline
