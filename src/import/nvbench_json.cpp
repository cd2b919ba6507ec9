// Reads nvbench's JSON, of version 1 and of 2021.
#include <array>

#include "formats/foreign.hpp"
#include "formats/json_fields.hpp"
#include "formats/scan.hpp"
#include "import/readers.hpp"
#include "model/text.hpp"

namespace paceline {
namespace {

struct NvbenchSummary {
  std::string_view tag;
  std::string_view name_in_2021;
  const char* metric;
  const char* unit;
};

// The first that a state has is its main metric.
constexpr auto nvbench_summaries = std::to_array<NvbenchSummary>({
    {"nv/cold/time/gpu/mean", "Average GPU Time (Cold)", "time", "s"},
    {"nv/cpu_only/time/cpu/mean", "", "time", "s"},
    {"nv/batch/time/gpu/mean", "Average GPU Time (Batch)", "batch_time", "s"},
    {"nv/cold/time/cpu/mean", "Average CPU Time (Cold)", "cpu_time", "s"},
    {"nv/cold/bw/item_rate", "Element Throughput", "items_per_second", "items/s"},
    {"nv/cold/bw/global/bytes_per_second", "Average Global Memory Throughput", "bytes_per_second",
     "B/s"},
});

// A list is an array whose elements have their name under `key`, or in 2021 an object.
std::map<std::string, const Json*> nvbench_list(const Json& parent, const char* list,
                                                const char* key) {
  std::map<std::string, const Json*> named;
  if (!parent.contains(list) || parent.at(list).is_null()) return named;
  if (parent.at(list).is_object()) {
    for (const auto& [name, each] : parent.at(list).get_ref<const Json::object_t&>())
      named[name] = &each;
    return named;
  }
  for_each_in_field(parent, list, [&](const Json& each) { named[field_as(each, key)] = &each; });
  return named;
}

// Since version 1, numbers are written as text.
Value nvbench_value(const Json& typed) {
  const std::string type = field_as(typed, "type");
  auto value = field_as<Value>(typed, "value");
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr || type == "string") return value;
  if (type == "int64") return value_of_text(*text);
  const auto number = finite_number(*text);
  return number ? *number : value;
}

double nvbench_summary_value(const Json& summary) {
  const Json* typed = summary.contains("value") ? &summary.at("value")
                                                : nvbench_list(summary, "data", "name")["value"];
  if (typed == nullptr) throw FieldError("a summary has no value");
  const std::string text = to_string(nvbench_value(*typed));
  const auto number = finite_number(text);
  if (number || text.ends_with("nan") || text.ends_with("inf")) return number.value_or(no_value);
  throw FieldError(fmt::format(R"(expected a number as a summary's value, found "{:.40}")", text));
}

std::vector<Metric> nvbench_metrics(const Json& state) {
  const auto summaries = nvbench_list(state, "summaries", "tag");
  std::vector<Metric> metrics;
  for (const NvbenchSummary& wanted : nvbench_summaries) {
    auto found = summaries.find(std::string(wanted.tag));
    if (found == summaries.end()) found = summaries.find(std::string(wanted.name_in_2021));
    if (found == summaries.end()) continue;
    metrics.push_back(metric_in(wanted.unit, nvbench_summary_value(*found->second), wanted.metric));
  }
  return metrics;
}

using NvbenchDevices = std::map<std::int64_t, std::string>;

Result nvbench_result(const std::string& name, const Json& state, NvbenchDevices& devices) {
  Result result{{.benchmark = name, .backend = "nvbench"}};
  const auto device = field_or<std::optional<std::int64_t>>(state, "device");
  if (device) {
    result.id.params["Device"] = *device;
    result.device = devices[*device];
    result.clock = "device";
  }
  for (const auto& [axis, typed] : nvbench_list(state, "axis_values", "name")) {
    result.id.params[axis] = nvbench_value(*typed);
  }
  if (!field_or<bool>(state, "is_skipped")) result.metrics = nvbench_metrics(state);
  if (result.metrics.empty()) {
    result.status = Status::skipped;
    result.message = "the file has no time for it";
    optional_field(state, "skip_reason", result.message);
    // nvbench skips a state whose code throws, with these words.
    if (result.message.starts_with("Unexpected error")) result.status = Status::failed;
  }
  return result;
}

bool is_nvbench_json(const Json& file) {
  return file.contains("benchmarks") && file.contains("devices");
}

// A case for each state, with its axes and `Device` as parameters. The times are means.
Run run_from_nvbench_json(const Json& file) {
  Run run;
  Strings arguments;
  if (file.contains("meta")) optional_field(file.at("meta"), "argv", arguments);
  run.about.command_line = shell_line(arguments);

  NvbenchDevices devices;
  if (!file.at("devices").is_null()) {
    for_each_in_field(file, "devices", [&](const Json& device) {
      const auto id = field_as<std::int64_t>(device, "id");
      optional_field(device, "name", devices[id]);
    });
  }
  for_each_in_field(file, "benchmarks", [&](const Json& benchmark) {
    const std::string name = field_as(benchmark, "name");
    const auto add = [&](const Json& state) {
      run.results.push_back(nvbench_result(name, state, devices));
    };
    if (benchmark.contains("states") && benchmark.at("states").is_array()) {
      for_each_in_field(benchmark, "states", add);
    } else {
      for (const auto& [state_name, state] : nvbench_list(benchmark, "states", "name")) add(*state);
    }
  });
  return run;
}

}  // namespace

KnownFormats nvbench_formats() {
  return {json_format<run_from_nvbench_json>("nvbench", is_nvbench_json)};
}

}  // namespace paceline
