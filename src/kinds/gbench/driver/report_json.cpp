// Reads the JSON that Google Benchmark writes.
#include <array>

#include "formats/foreign.hpp"
#include "formats/json_fields.hpp"
#include "kinds/gbench/driver/cases.hpp"
#include "kinds/gbench/driver/reports.hpp"
#include "model/thread_scaling.hpp"

namespace paceline {
namespace {

bool is_gbench_counter(const std::string& key, const Json& value) {
  constexpr auto built_in = std::to_array<std::string_view>(
      {"real_time", "cpu_time", "iterations", "threads", "repetitions", "repetition_index",
       "family_index", "per_family_instance_index"});
  return value.is_number() && std::ranges::find(built_in, key) == built_in.end();
}

std::vector<Metric> gbench_json_numbers(const Json& row) {
  const std::string unit = field_or(row, "time_unit", "ns");
  std::vector<Metric> numbers;
  const auto add_time = [&](const char* key, const char* name) {
    const auto value = field_as<double>(row, key);
    const std::optional<Metric> time = gbench_time(name, value, unit);
    if (!time) throw FieldError(fmt::format("\"{}\" is no unit of time", unit), "time_unit");
    numbers.push_back(*time);
  };
  add_time("real_time", "time");
  if (row.contains("cpu_time")) add_time("cpu_time", "cpu_time");
  for (const auto& [key, value] : row.get_ref<const Json::object_t&>()) {
    if (is_gbench_counter(key, value)) numbers.push_back(gbench_counter(key, value.get<double>()));
  }
  return numbers;
}

// Before version 1.5 there is no run_type, and only the end of the name marks an aggregate.
GbenchRow gbench_json_heading(const Json& json) {
  GbenchRow row;
  required_field(json, "name", row.name);
  optional_field(json, "iterations", row.iterations);
  if (!json.contains("run_type")) return row;
  optional_field(json, "aggregate_name", row.aggregate.emplace());
  if (!row.aggregate->empty()) {
    optional_field(json, "run_name", row.name);
  } else if (json.at("run_type") == "aggregate") {
    row.aggregate.reset();
  }
  return row;
}

// A counter may have the same name, and is a number.
bool has_gbench_mark(const Json& row, const char* key) {
  const auto found = row.find(key);
  return found != row.end() && found->is_boolean() && found->get<bool>();
}

class GbenchJsonRows {
 public:
  void add(const Json& json);

  // `file` needs no more than its context.
  Run finish(const Json& file, GbenchCases::Untimed untimed);

 private:
  std::optional<GbenchInstance> instance_of(const GbenchRow& row, const Json& json);

  GbenchCases cases_;
  std::unordered_map<std::string, std::int64_t> sightings_;
};

// From version 1.5.5 on, a row says whose it is. From 1.5.0, another benchmark shows by a
// repetition's number, or an aggregate, that comes again.
std::optional<GbenchInstance> GbenchJsonRows::instance_of(const GbenchRow& row, const Json& json) {
  if (!json.contains("run_type")) return {};
  GbenchInstance instance(1, 0);
  if (json.contains("family_index")) {
    optional_field(json, "family_index", instance.first);
    optional_field(json, "per_family_instance_index", instance.second);
    return instance;
  }
  const auto repetition = field_or<std::optional<std::int64_t>>(json, "repetition_index");
  const std::string role = repetition ? std::to_string(*repetition) : row.aggregate.value_or("");
  if (!role.empty()) instance.first = ++sightings_[row.name + '\n' + role];
  return instance;
}

void GbenchJsonRows::add(const Json& json) {
  GbenchRow row = gbench_json_heading(json);
  if (!json.contains("real_time") && (json.contains("big_o") || json.contains("rms"))) return;
  if (row.aggregate ? row.aggregate == "BigO" || row.aggregate == "RMS" : is_gbench_fit(row.name)) {
    return;
  }
  const bool failed = has_gbench_mark(json, "error_occurred");
  if (failed || has_gbench_mark(json, "skipped")) {
    row.status = failed ? Status::failed : Status::skipped;
    optional_field(json, failed ? "error_message" : "skip_message", row.message);
  } else {
    row.numbers = gbench_json_numbers(json);
  }
  row.instance = instance_of(row, json);
  cases_.add(std::move(row));
}

// Without a zone, as strftime's %x has it in the C locale: 12/31/19 23:59:59.
std::string gbench_date(const std::string& date) {
  if (date.size() != 17 || date[2] != '/' || date[5] != '/') return utc_time(date);
  return utc_time(
      fmt::format("20{:.2}-{:.2}-{:.2} {}", date.substr(6), date, date.substr(3), date.substr(9)));
}

Provenance gbench_provenance(const Json& file) {
  Provenance about;
  if (!file.contains("context")) return about;
  const Json& context = file.at("context");
  std::string date;
  Machine machine;
  reading("context", [&] {
    optional_field(context, "date", date);
    optional_field(context, "executable", about.command_line);
    optional_field(context, "revision", about.revision);
    optional_field(context, "host_name", machine.hostname);
    optional_field(context, "num_cpus", machine.cores);
  });
  about.started = gbench_date(date);
  if (machine != Machine{}) about.machines[local_machine] = machine;
  return about;
}

// Every version says how it was built, unlike a script that writes this format.
std::string gbench_version(const Json& file) {
  if (!file.contains("context")) return "";
  const Json& context = file.at("context");
  Value version = context.contains("library_build_type") ? before_gbench_versions : "";
  reading("context", [&] { optional_field(context, "library_version", version); });
  return to_string(version);
}

Run GbenchJsonRows::finish(const Json& file, GbenchCases::Untimed untimed) {
  Run run{gbench_provenance(file), cases_.finish(untimed)};
  const std::string version = gbench_version(file);
  for (Result& result : run.results) {
    if (!version.empty() && gbench_threads(result.id.benchmark) > 1) {
      result.facts[gbench_version_fact] = version;
    }
  }
  return run;
}

Run gbench_run_by_rows(std::string_view text, const std::string& origin,
                       GbenchCases::Untimed untimed) {
  GbenchJsonRows rows;
  const Json file =
      parse_json_list(text, origin, "benchmarks", [&](const Json& json) { rows.add(json); });
  return reading(origin, [&] {
    field_of_kind(file, "benchmarks", Json::value_t::array);
    return rows.finish(file, untimed);
  });
}

// The brace before "context".
std::size_t gbench_report_start(std::string_view text) {
  const auto key = text.find("\"context\": {");
  const auto brace = key == std::string_view::npos ? key : text.find_last_not_of(" \r\n", key - 1);
  return brace != std::string_view::npos && text[brace] == '{' ? brace : std::string_view::npos;
}

bool has_gbench_rows(const Json& file) {
  if (!file.contains("benchmarks")) return false;
  const Json& rows = file.at("benchmarks");
  return file.contains("context") ||
         (rows.is_array() && !rows.empty() && rows.front().contains("real_time"));
}

// With date and machine. A name that has only other aggregates, such as stddev, is skipped.
Run run_from_gbench_json(const Json& file) {
  GbenchJsonRows rows;
  for_each_in_field(file, "benchmarks", [&](const Json& json) { rows.add(json); });
  return rows.finish(file, GbenchCases::Untimed::skipped);
}

// The same, row by row, for a text that opens as the library writes it.
bool opens_as_gbench_json(std::string_view text) {
  return opens_with_field(text, "context");
}

Run run_from_gbench_text(std::string_view text, const std::string& origin) {
  return gbench_run_by_rows(text, origin, GbenchCases::Untimed::skipped);
}

// The same for a report on stdout, among the other lines that the program printed.
bool has_gbench_json_inside(std::string_view text) {
  return gbench_report_start(text) != std::string_view::npos;
}

Run run_from_gbench_json_inside(std::string_view text) {
  text.remove_prefix(gbench_report_start(text));
  const auto last_brace = text.find("\n}");
  if (last_brace != std::string_view::npos) text = text.substr(0, last_brace + 2);
  return run_from_gbench_text(text, "the JSON in it");
}

}  // namespace

std::vector<Result> read_gbench_json(const std::string& text, const std::string& origin) {
  return gbench_run_by_rows(text, origin, GbenchCases::Untimed::left_out).results;
}

KnownFormats gbench_formats() {
  return {streamed_format<run_from_gbench_text>(gbench_driver, opens_as_gbench_json),
          json_format<run_from_gbench_json>(gbench_driver, has_gbench_rows),
          text_format<run_from_gbench_json_inside>(gbench_driver, has_gbench_json_inside),
          gbench_csv_format(), gbench_console_format()};
}

}  // namespace paceline
