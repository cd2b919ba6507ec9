#include <cmath>
#include <nlohmann/json.hpp>

#include "formats/result_json.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

Json number_or_null(double value) {
  return std::isfinite(value) ? Json(value) : Json();
}

Json provenance_json(const char* format, const Provenance& about) {
  Json json = {{"format", format},
               {"version", format_version},
               {"name", about.name},
               {"started", about.started},
               {"complete", about.complete},
               {"machines", about.machines},
               {"toolchain", about.toolchain},
               {"environment", about.environment},
               {"revision", about.revision},
               {"repository", about.repository},
               {"command_line", about.command_line},
               {"seed", about.seed}};
  if (!about.selection.empty()) json["selection"] = about.selection;
  return json;
}

Json side_json(const Side& side) {
  return {{"label", side.label}, {"settings", side.settings}};
}

Json header_json(const Run& run) {
  Json json = provenance_json(run_format, run.about);
  json["results"] = Json::array();
  return json;
}

Json header_json(const Comparison& comparison) {
  Json json = provenance_json(comparison_format, comparison.about);
  json["paired"] = comparison.paired;
  json["margin"] = number_or_null(comparison.margin);
  json["geomean"] = number_or_null(comparison.geomean());
  json["base"] = side_json(comparison.base);
  json["new"] = side_json(comparison.next);
  json["warnings"] = comparison.warnings;
  json["cases"] = Json::array();
  return json;
}

}  // namespace

Json params_to_json(const Params& params) {
  Json json = Json::object();
  for (const auto& [key, value] : params) {
    const double* real = std::get_if<double>(&value);
    json[key] = real ? number_or_null(*real)
                     : std::visit([](const auto& held) { return Json(held); }, value);
  }
  return json;
}

Json ceiling_to_json(const Result& result) {
  const Ceiling& ceiling = result.ceiling.value();
  Json json{{"level", ceiling.level},
            {"bytes_per_second", number_or_null(ceiling.bytes_per_second)},
            {"type", ceiling.type},
            {"flops_per_second", number_or_null(ceiling.flops_per_second)}};
  if (const std::optional<Bound> bound = result.bound()) {
    json["bound"] = bound->is_arithmetic ? "arithmetic" : "memory";
    json["share"] = number_or_null(bound->share);
  }
  return json;
}

// Cases are written field by field: a braced list makes an array for each, and takes longer.
void to_json(Json& json, const CaseId& id) {
  json = Json::object();
  json["benchmark"] = id.benchmark;
  json["params"] = params_to_json(id.params);
  json["backend"] = id.backend;
  json["variant"] = id.variant;
}

void to_json(Json& json, const Metric& metric) {
  json = Json::object();
  json["name"] = metric.name;
  json["unit"] = metric.unit;
  json["better"] = to_string(metric.better);
  json["value"] = number_or_null(metric.value);
  json["spread"] = number_or_null(relative_spread(metric.samples));
  Json& samples = json["samples"] = Json::array();
  for (const double sample : metric.samples) samples.push_back(number_or_null(sample));
  if (!metric.processes.empty()) json["processes"] = metric.processes;
}

void to_json(Json& json, const Result& result) {
  to_json(json, result.id);
  json["machine"] = result.machine;
  json["device"] = result.device;
  json["status"] = to_string(result.status);
  json["message"] = result.message;
  if (result.bad_input) json["bad_input"] = true;
  json["verified"] = result.verified ? Json(*result.verified) : Json();
  json["metrics"] = result.metrics;
  json["bytes"] = number_or_null(result.bytes.value_or(no_value));
  json["flops"] = number_or_null(result.flops.value_or(no_value));
  if (result.footprint) json["footprint"] = number_or_null(*result.footprint);
  if (result.ceiling) json["ceiling"] = ceiling_to_json(result);
  if (!result.facts.empty()) json["facts"] = params_to_json(result.facts);
  json["flags"] = result.flags;
  json["steady"] = result.steady ? Json(*result.steady) : Json();
  if (result.is_open) json["open"] = true;
  if (result.reference_loop > 0) json["reference_loop"] = result.reference_loop;
  Json& tolerances = json["tolerances"] = Json::array();
  for (const Tolerance& each : result.tolerances) {
    tolerances.push_back({{"array", each.array},
                          {"relative", number_or_null(each.relative)},
                          {"absolute", number_or_null(each.absolute)}});
  }
  if (result.spoilings) json["spoilings"] = *result.spoilings;
  if (result.checked_calls) json["checked_calls"] = *result.checked_calls;
  if (!result.checked_inputs.empty()) json["checked_inputs"] = result.checked_inputs;
  if (!result.fixed_inputs.empty()) json["fixed_inputs"] = result.fixed_inputs;
  json["batch"] = result.batch;
  json["clock"] = result.clock;
  json["command"] = result.command;
  json["log"] = result.log;
  if (!result.node.empty()) json["node"] = result.node;
}

void to_json(Json& json, const Machine& machine) {
  json = {{"hostname", machine.hostname},
          {"os", machine.os},
          {"architecture", machine.architecture},
          {"cpu", machine.cpu},
          {"cores", machine.cores},
          {"memory_bytes", machine.memory_bytes}};
  if (!machine.environment.empty()) json["environment"] = machine.environment;
}

void to_json(Json& json, const PlayedRound& round) {
  json = Json::object();
  json["base"] = number_or_null(round.base);
  json["new"] = number_or_null(round.next);
  json["base_mean"] = number_or_null(round.base_mean);
  json["new_mean"] = number_or_null(round.next_mean);
  json["calls"] = round.calls;
  json["base_first"] = round.base_first;
  if (round.is_disturbed) json["disturbed"] = true;
  json["seconds"] = number_or_null(round.seconds);
}

void to_json(Json& json, const CaseVerdict& verdict) {
  to_json(json, verdict.id);
  json["machine"] = verdict.machine;
  json["metric"] = verdict.metric;
  json["unit"] = verdict.unit;
  json["base"] = number_or_null(verdict.base);
  json["new"] = number_or_null(verdict.next);
  json["verdict"] = to_string(verdict.verdict);
  json["ratio"] = number_or_null(verdict.ratio);
  json["low"] = number_or_null(verdict.low);
  json["high"] = number_or_null(verdict.high);
  json["rounds"] = verdict.rounds;
  json["note"] = verdict.note;
  json["seconds"] = number_or_null(verdict.seconds);
  json["seconds_needed"] = number_or_null(verdict.seconds_needed);
  json["base_command"] = verdict.base_command;
  json["new_command"] = verdict.next_command;
  if (!verdict.node.empty()) json["node"] = verdict.node;
  if (verdict.calls > 0) json["calls"] = verdict.calls;
  if (verdict.statistic != Statistic::median) json["statistic"] = to_string(verdict.statistic);
  if (verdict.allowance > 0) json["allowance"] = verdict.allowance;
  if (!verdict.played.empty()) json["played"] = verdict.played;
}

void to_json(Json& json, const Run& run) {
  json = header_json(run);
  json["results"] = run.results;
}

void to_json(Json& json, const Comparison& comparison) {
  json = header_json(comparison);
  json["cases"] = comparison.cases;
}

Json header_to_json(const Record& record) {
  return std::visit([](const auto& held) { return header_json(held); }, record);
}

}  // namespace paceline
