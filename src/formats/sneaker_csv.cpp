#include "formats/sneaker_csv.hpp"

#include "formats/csv_rows.hpp"
#include "formats/foreign.hpp"

namespace paceline {
namespace {

// The header is all that marks the file, so one column must be a back end that Futhark has.
std::optional<CsvRows> sneaker_csv_rows(std::string_view text) {
  const auto first = LineScanner(text).next();
  for (const char* backend : {"c", "multicore", "ispc", "opencl", "cuda", "hip"}) {
    if (!first || !CsvRows::find(first->raw, {"n", backend})) continue;
    return CsvRows::find(text, {"n", backend});
  }
  return {};
}

}  // namespace

bool is_sneaker_csv(std::string_view text) {
  return sneaker_csv_rows(text).has_value();
}

Run run_from_sneaker_csv(std::string_view text) {
  Run run;
  CsvRows rows = *sneaker_csv_rows(text);
  while (rows.next()) {
    const std::string entry(rows.field("entry"));
    for (const std::string& column : rows.header()) {
      if (column == "n" || column == "entry" || rows.field(column).empty()) continue;
      run.results.push_back({.id = {entry.empty() ? "sneaker" : entry,
                                    {{"n", value_of_text(rows.field("n"))}},
                                    column},
                             .metrics = {metric_in("us", rows.number(column))}});
    }
  }
  return run;
}

}  // namespace paceline
