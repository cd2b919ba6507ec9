#include "import/hyperfine_csv.hpp"

#include "formats/csv_rows.hpp"
#include "formats/foreign.hpp"

namespace paceline {
namespace {

std::optional<CsvRows> hyperfine_csv_rows(std::string_view text) {
  return CsvRows::find(text, {"command", "mean", "user", "system", "stddev"});
}

}  // namespace

bool is_hyperfine_csv(std::string_view text) {
  return hyperfine_csv_rows(text).has_value();
}

Run run_from_hyperfine_csv(std::string_view text) {
  constexpr std::string_view parameter = "parameter_";
  Run run;
  CsvRows rows = *hyperfine_csv_rows(text);
  while (rows.next()) {
    Result result{{.benchmark = std::string(rows.label("command")), .backend = command_driver}};
    const char* centre = "mean";  // the oldest versions have no median
    for (const std::string& column : rows.header()) {
      const std::string_view field = rows.field(column);
      if (column == "median") centre = "median";
      if (replace_all(lower_case(column), " ", "_").starts_with(parameter) && !field.empty()) {
        result.id.params[column.substr(parameter.size())] = value_of_text(field);
      }
    }
    result.metrics = {metric_in("s", rows.number(centre)),
                      metric_in("s", rows.number("user"), "user"),
                      metric_in("s", rows.number("system"), "system")};
    run.results.push_back(std::move(result));
  }
  return run;
}

}  // namespace paceline
