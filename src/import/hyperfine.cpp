// Reads what hyperfine writes with --export-json and --export-csv.
#include "formats/csv_rows.hpp"
#include "formats/foreign.hpp"
#include "formats/json_fields.hpp"
#include "import/readers.hpp"

namespace paceline {
namespace {

// Empty if every run exited with 0.
std::string hyperfine_failure(const Json& json) {
  const auto codes = field_or<std::vector<std::optional<std::int64_t>>>(json, "exit_codes");
  const auto bad = std::ranges::find_if(codes, [](const auto& code) { return code != 0; });
  if (bad == codes.end()) return "";
  return *bad ? fmt::format("it exited with {}", **bad) : "a signal ended it";
}

std::vector<Metric> hyperfine_metrics(const Json& json) {
  const auto samples = field_or<std::vector<double>>(json, "times");
  std::vector<Metric> metrics{metric_of_samples({}, samples)};
  if (samples.empty())
    required_field(json, json.contains("median") ? "median" : "mean", metrics[0].value);
  for (const std::string key : {"user", "system"}) {
    const auto seconds = field_or<std::optional<double>>(json, key.c_str());
    if (seconds) metrics.push_back(metric_in("s", *seconds, key));
  }
  const auto memory = field_or<std::vector<double>>(json, "memory_usage_byte");
  if (!memory.empty()) metrics.push_back(metric_of_samples({"peak_memory", "B"}, memory));
  return metrics;
}

Result hyperfine_result(const Json& json) {
  Result result{{.backend = command_driver}};
  required_field(json, "command", result.id.benchmark);
  optional_field(json, "parameters", result.id.params);
  for (auto& [name, value] : result.id.params) value = value_of_text(to_string(value));
  result.message = hyperfine_failure(json);
  if (result.message.empty()) {
    result.metrics = hyperfine_metrics(json);
  } else {
    result.status = Status::failed;
  }
  return result;
}

// hyperfine 1.20 reports the peak of all that it has started so far: earlier commands, --setup,
// --prepare, and the copy of itself that each starts as. Such figures never fall.
void drop_cumulative_memory(std::vector<Result>& results) {
  std::vector<double> peaks;
  for (const Result& result : results) {
    const Metric* memory = result.metric("peak_memory");
    if (memory != nullptr)
      peaks.insert(peaks.end(), memory->samples.begin(), memory->samples.end());
  }
  if (!std::ranges::is_sorted(peaks)) return;
  for (Result& result : results) {
    std::erase_if(result.metrics,
                  [](const Metric& metric) { return metric.name == "peak_memory"; });
  }
}

bool is_hyperfine_json(const Json& file) {
  if (!file.contains("results")) return false;
  const Json& list = file.at("results");
  return list.is_array() && !list.empty() && list.front().contains("command") &&
         list.front().contains("mean");
}

// A command that ever exited with an error has failed.
Run run_from_hyperfine_json(const Json& file) {
  Run run;
  for_each_in_field(file, "results",
                    [&](const Json& json) { run.results.push_back(hyperfine_result(json)); });
  drop_cumulative_memory(run.results);
  return run;
}

std::optional<CsvRows> hyperfine_csv_rows(std::string_view text) {
  return CsvRows::find(text, {"command", "mean", "user", "system", "stddev"});
}

bool is_hyperfine_csv(std::string_view text) {
  return hyperfine_csv_rows(text).has_value();
}

// The time is the median; the file has no samples.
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

}  // namespace

KnownFormats hyperfine_formats() {
  return {json_format<run_from_hyperfine_json>("hyperfine", is_hyperfine_json),
          text_format<run_from_hyperfine_csv>("hyperfine", is_hyperfine_csv)};
}

}  // namespace paceline
