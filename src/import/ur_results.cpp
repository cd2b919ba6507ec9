#include "import/ur_results.hpp"

#include <cmath>

#include "formats/foreign.hpp"
#include "formats/json_fields.hpp"
#include "formats/scan.hpp"
#include "import/readers.hpp"
#include "model/command.hpp"

namespace paceline {
namespace {

// The runner encodes its JSON twice.
template <typename Read>
auto read_decoded(const Json& json, Read read) {
  if (!json.is_string()) return read(json);
  return read(
      parse_json_with_nan(json.get_ref<const std::string&>(), "the JSON inside its quotes"));
}

Metric ur_metric(const Json& saved) {
  const auto value = field_as<double>(saved, "value");
  std::string unit = field_or(saved, "unit");
  const auto lower_is_better = field_or<std::optional<bool>>(saved, "lower_is_better");
  for (const std::string_view label : {"bw ", "time "}) {
    if (unit.starts_with(label)) unit.erase(0, label.size());
  }
  Metric metric = metric_in(unit, value);
  if (lower_is_better == false && metric.unit != "s") metric.better = Better::higher;
  if (lower_is_better == true && metric.better == Better::unknown) metric.better = Better::lower;
  return metric;
}

// Some files hold these as Python prints them.
std::string ur_command(const Json& saved) {
  if (saved.contains("command") && saved.at("command").is_string()) return "";
  Command command;
  optional_field(saved, "command", command.argv);
  if (saved.contains("env") && saved.at("env").is_object()) {
    for (const auto& [key, value] : saved.at("env").items()) {
      command.environment[key] = value.is_string() ? value.get<std::string>() : dump_json(value);
    }
  }
  return command.argv.empty() ? "" : command.line();
}

Result ur_result(const Json& saved) {
  Result result{{.backend = ur_backend}};
  required_field(saved, "label", result.id.benchmark);
  result.command = ur_command(saved);
  const auto passed = field_or<bool>(saved, "passed", true);
  const Metric metric = ur_metric(saved);
  if (!passed) {
    mark_wrong(result, "it did not pass its own check");
  } else if (std::isnan(metric.value)) {
    result.status = Status::failed;
    result.message = "its value is not a number";
  } else {
    result.metrics.push_back(metric);
  }
  return result;
}

std::vector<Result> ur_result_list(const Json& list) {
  expect_json(list.is_array(), "an array of results", list);
  std::vector<Result> results;
  for_each_element(list, "results",
                   [&](const Json& saved) { results.push_back(read_decoded(saved, ur_result)); });
  number_repeated_cases(results);
  return results;
}

void read_ur_platform(const Json& saved, Provenance& about) {
  Machine machine;
  optional_field(saved, "hostname", machine.hostname);
  const std::string runtime = field_or(saved, "compute_runtime");
  if (!runtime.empty()) about.toolchain["compute-runtime"] = runtime;
  if (saved.contains("platform") && saved.at("platform").is_object()) {
    const Json& platform = saved.at("platform");
    optional_field(platform, "os", machine.os);
    optional_field(platform, "cpu_info", machine.cpu);
    optional_field(platform, "cpu_count", machine.cores);
    if (platform.contains("clang_version")) {
      optional_field(platform, "clang_version", about.toolchain["cxx"]);
    }
  }
  if (machine != Machine{}) about.machines[local_machine] = machine;
}

Run ur_run(const Json& saved) {
  if (saved.is_array()) return {.results = ur_result_list(saved)};
  Run run{.results = ur_result_list(field_of_kind(saved, "results", Json::value_t::array))};
  optional_field(saved, "name", run.about.name);
  optional_field(saved, "git_hash", run.about.revision);
  if (run.about.revision == "unknown") run.about.revision.clear();
  const Json date = saved.value("date", Json());
  if (date.is_number()) run.about.started = utc_time(date.get<double>());
  if (date.is_string()) run.about.started = utc_time(date.get<std::string>());
  read_ur_platform(saved, run.about);
  return run;
}

Run ur_run_of_file(const Json& json, const std::filesystem::path& file) {
  Run run = read_decoded(json, ur_run);
  const UrFileName named = parse_ur_file_name(file);
  if (run.about.name.empty() || run.about.name == "This PR") run.about.name = named.name;
  if (run.about.started.empty()) run.about.started = named.started;
  return run;
}

bool is_ur_result(const Json& json) {
  if (json.is_string()) return has_text(json.get_ref<const std::string&>(), "\"label\"");
  return json.contains("label") && json.contains("value");
}

bool is_ur_run(const Json& json) {
  if (json.is_string()) return has_text(json.get_ref<const std::string&>(), "\"results\"");
  if (json.is_array()) return !json.empty() && is_ur_result(json.front());
  return json.contains("results") && (json.contains("git_hash") || is_ur_run(json.at("results")));
}

bool is_ur_dashboard(const Json& json) {
  return json.contains("runs") && json.at("runs").is_array() && !json.at("runs").empty() &&
         is_ur_run(json.at("runs").front());
}

bool is_ur_json(const Json& json) {
  return is_ur_run(json) || is_ur_dashboard(json);
}

// One run, or all those of the dashboard's data.json. Each label is a case with one metric and no
// samples. A rate is higher-is-better, whatever the file says. The file's name gives the run's name
// and date where its content does not.
std::vector<Record> runs_from_ur_json(const Json& json, const std::string& file) {
  std::vector<Record> runs;
  if (is_ur_dashboard(json)) {
    for_each_element(json.at("runs"), "runs",
                     [&](const Json& run) { runs.emplace_back(read_decoded(run, ur_run)); });
  } else {
    runs.emplace_back(ur_run_of_file(json, file));
  }
  return runs;
}

}  // namespace

UrFileName parse_ur_file_name(const std::filesystem::path& file) {
  const std::string stem = file.stem().string();
  const Strings parts = split(stem, '_');
  if (parts.size() >= 3) {
    const std::string& day = parts[parts.size() - 2];
    const std::string& time = parts.back();
    if (day.size() == 8 && time.size() == 6 && is_digits(day + time)) {
      const std::string started =
          utc_time(fmt::format("{:.4}-{:.2}-{} {:.2}:{:.2}:{}", day, day.substr(4), day.substr(6),
                               time, time.substr(2), time.substr(4)));
      if (!started.empty()) return {stem.substr(0, stem.size() - 16), {}, started};
    }
  }
  if (parts.size() >= 2 && is_digits(parts[0]) && parts[0].size() < 19) {
    return {stem.substr(parts[0].size() + 1), std::stoll(parts[0])};
  }
  return {stem};
}

KnownFormats ur_formats() {
  return {{ur_backend, is_ur_json, runs_from_ur_json}};
}

}  // namespace paceline
