// Reads sneaker's CSV: a column `n`, and one of microseconds for each Futhark back end.
#include <algorithm>
#include <array>
#include <cmath>

#include "formats/csv_rows.hpp"
#include "formats/foreign.hpp"
#include "kinds/futhark/driver/reports.hpp"

namespace paceline {
namespace {

constexpr auto sneaker_backends =
    std::to_array<std::string_view>({"c", "multicore", "ispc", "opencl", "cuda", "hip"});

struct SneakerHeader {
  std::string_view line;
  std::string_view backend;
};

// The header is all that marks the file, so one column must be a back end that Futhark has.
std::optional<SneakerHeader> sneaker_header(std::string_view text) {
  constexpr int most_title_lines = 10;
  LineScanner lines(text.substr(0, 4096));
  for (int i = 0; i <= most_title_lines; ++i) {
    const auto line = lines.next();
    if (!line) break;
    const std::string names = lower_case(line->raw);
    for (const std::string_view known : sneaker_backends) {
      if (CsvRows::find(names, {"n", known})) return SneakerHeader{line->raw, known};
    }
  }
  return {};
}

// A fraction can only be a spreadsheet's 1.714 for 1714, or another unit.
double sneaker_seconds(const CsvRows& rows, const std::string& column) {
  const double microseconds = rows.number(column);
  const std::string_view cell = rows.field(column);
  const bool looks_grouped = cell.size() > 4 && cell[cell.size() - 4] == '.';
  if (microseconds < 0 || microseconds != std::floor(microseconds) || looks_grouped) {
    throw rows.line().error(fmt::format(
        "expected whole microseconds without separators, such as 1714, found \"{}\"", cell));
  }
  return microseconds / 1e6;
}

// Such as "checked", in a column that someone has added.
bool is_sneaker_remark(const std::string& column, std::string_view cell) {
  return std::ranges::count(sneaker_backends, column) == 0 && !stands_for_no_number(cell) &&
         cell.find_first_not_of("0123456789.,' -") != std::string_view::npos &&
         !finite_number(cell);
}

// 2.0 and 2 are one value; a data set's name stays text.
Value sneaker_n_value(const CsvRows& rows) {
  const std::string_view text = rows.label("n");
  if (stands_for_no_number(text))
    throw rows.line().error(fmt::format("its n is {}; give it a value, or delete the row", text));
  const auto number = finite_number(text);
  if (!number || is_digits(text)) return value_of_text(text);
  if (*number != std::floor(*number) || std::abs(*number) > 0x1p53) return *number;
  return static_cast<std::int64_t>(*number);
}

bool is_sneaker_csv(std::string_view text) {
  return sneaker_header(text).has_value();
}

Run run_from_sneaker_csv(std::string_view text) {
  const auto [header, backend] = sneaker_header(text).value();
  std::string table(text);
  table.replace(header.data() - text.data(), header.size(), lower_case(header));

  Run run;
  CsvRows rows = CsvRows::find(table, {"n", backend}).value();
  while (rows.next()) {
    const std::string entry(rows.field("entry"));
    for (const std::string& column : rows.header()) {
      const std::string_view cell = rows.field(column);
      if (column == "n" || column == "entry" || cell.empty() || is_sneaker_remark(column, cell))
        continue;
      run.results.push_back(
          {.id = {entry.empty() ? "sneaker" : entry, {{"n", sneaker_n_value(rows)}}, column},
           .metrics = {{.value = sneaker_seconds(rows, column)}}});
    }
  }
  return run;
}

}  // namespace

KnownFormat sneaker_csv_format() {
  return text_format<run_from_sneaker_csv>("sneaker", is_sneaker_csv);
}

}  // namespace paceline
