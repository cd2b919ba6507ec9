#include <cmath>

#include "formats/guessed_directions.hpp"
#include "formats/json_fields.hpp"
#include "formats/result_json.hpp"
#include "model/text.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

// The position among `words` of a field's text.
std::size_t word_field(const Json& object, const char* key, const Strings& words) {
  std::string word;
  required_field(object, key, word);
  const auto found = std::ranges::find(words, word);
  if (found == words.end()) {
    throw FieldError(fmt::format("expected {}, found {:.60}", join(words, " or "), dump_json(word)),
                     key);
  }
  return found - words.begin();
}

template <typename Enum>
Enum enum_field(const Json& object, const char* key, Enum last) {
  Strings words;
  for (int i = 0; i <= static_cast<int>(last); ++i) {
    words.emplace_back(to_string(static_cast<Enum>(i)));
  }
  return static_cast<Enum>(word_field(object, key, words));
}

Provenance read_provenance(const Json& json, const char* format) {
  word_field(json, "format", {format});
  std::int64_t version = 0;
  required_field(json, "version", version);
  expect_json(version >= 1, "a version of 1 or more", version);
  if (version > format_version) {
    throw FieldError(
        fmt::format("it is version {} of {}, and this paceline reads up to version {}; "
                    "upgrade paceline to read it",
                    version, format, format_version));
  }
  Provenance about;
  optional_field(json, "name", about.name);
  optional_field(json, "started", about.started);
  optional_field(json, "complete", about.complete);
  optional_field(json, "machines", about.machines);
  optional_field(json, "toolchain", about.toolchain);
  optional_field(json, "environment", about.environment);
  optional_field(json, "revision", about.revision);
  optional_field(json, "repository", about.repository);
  optional_field(json, "command_line", about.command_line);
  optional_field(json, "seed", about.seed);
  optional_field(json, "selection", about.selection);
  return about;
}

}  // namespace

// These are found by argument-dependent lookup, which does not see into anonymous namespaces.
// NOLINTBEGIN(misc-use-anonymous-namespace)
static void from_json(const Json& json, Tolerance& tolerance) {
  required_field(json, "array", tolerance.array);
  required_field(json, "relative", tolerance.relative);
  required_field(json, "absolute", tolerance.absolute);
}

static void from_json(const Json& json, Ceiling& ceiling) {
  optional_field(json, "level", ceiling.level);
  optional_field(json, "bytes_per_second", ceiling.bytes_per_second);
  optional_field(json, "type", ceiling.type);
  optional_field(json, "flops_per_second", ceiling.flops_per_second);
}

static void from_json(const Json& json, Side& side) {
  required_field(json, "label", side.label);
  optional_field(json, "settings", side.settings);
}
// NOLINTEND(misc-use-anonymous-namespace)

Params params_from_json(const Json& json) {
  Params params;
  read_json(json, params);
  return params;
}

void from_json(const Json& json, CaseId& id) {
  id = {};
  required_field(json, "benchmark", id.benchmark);
  optional_field(json, "params", id.params);
  required_field(json, "backend", id.backend);
  optional_field(json, "variant", id.variant);
}

void from_json(const Json& json, Metric& metric) {
  metric = {};
  required_field(json, "name", metric.name);
  required_field(json, "unit", metric.unit);
  metric.better = enum_field(json, "better", Better::unknown);
  optional_field(json, "value", metric.value);
  optional_field(json, "samples", metric.samples);
  optional_field(json, "processes", metric.processes);
  if (std::isnan(metric.value)) metric.value = median(metric.samples);
}

void from_json(const Json& json, Result& result) {
  result = {};
  from_json(json, result.id);
  optional_field(json, "machine", result.machine);
  optional_field(json, "device", result.device);
  result.status = enum_field(json, "status", Status::skipped);
  optional_field(json, "message", result.message);
  optional_field(json, "bad_input", result.bad_input);
  optional_field(json, "verified", result.verified);
  optional_field(json, "metrics", result.metrics);
  forget_guessed_directions(result);
  optional_field(json, "bytes", result.bytes);
  optional_field(json, "flops", result.flops);
  optional_field(json, "footprint", result.footprint);
  optional_field(json, "ceiling", result.ceiling);
  optional_field(json, "facts", result.facts);
  optional_field(json, "flags", result.flags);
  optional_field(json, "steady", result.steady);
  optional_field(json, "open", result.is_open);
  optional_field(json, "reference_loop", result.reference_loop);
  optional_field(json, "tolerances", result.tolerances);
  optional_field(json, "spoilings", result.spoilings);
  optional_field(json, "checked_calls", result.checked_calls);
  optional_field(json, "checked_inputs", result.checked_inputs);
  optional_field(json, "fixed_inputs", result.fixed_inputs);
  optional_field(json, "batch", result.batch);
  optional_field(json, "clock", result.clock);
  optional_field(json, "command", result.command);
  optional_field(json, "log", result.log);
  optional_field(json, "node", result.node);
}

void from_json(const Json& json, Machine& machine) {
  machine = {};
  optional_field(json, "hostname", machine.hostname);
  optional_field(json, "os", machine.os);
  optional_field(json, "architecture", machine.architecture);
  optional_field(json, "cpu", machine.cpu);
  optional_field(json, "cores", machine.cores);
  optional_field(json, "memory_bytes", machine.memory_bytes);
  optional_field(json, "environment", machine.environment);
}

void from_json(const Json& json, PlayedRound& round) {
  round = {};
  required_field(json, "base", round.base);
  required_field(json, "new", round.next);
  required_field(json, "base_mean", round.base_mean);
  required_field(json, "new_mean", round.next_mean);
  required_field(json, "calls", round.calls);
  required_field(json, "base_first", round.base_first);
  optional_field(json, "disturbed", round.is_disturbed);
  required_field(json, "seconds", round.seconds);
}

void from_json(const Json& json, CaseVerdict& verdict) {
  verdict = {};
  from_json(json, verdict.id);
  optional_field(json, "machine", verdict.machine);
  required_field(json, "metric", verdict.metric);
  required_field(json, "unit", verdict.unit);
  optional_field(json, "base", verdict.base);
  optional_field(json, "new", verdict.next);
  verdict.verdict = enum_field(json, "verdict", Verdict::failed);
  optional_field(json, "ratio", verdict.ratio);
  optional_field(json, "low", verdict.low);
  optional_field(json, "high", verdict.high);
  optional_field(json, "rounds", verdict.rounds);
  optional_field(json, "note", verdict.note);
  optional_field(json, "seconds", verdict.seconds);
  optional_field(json, "seconds_needed", verdict.seconds_needed);
  optional_field(json, "base_command", verdict.base_command);
  optional_field(json, "new_command", verdict.next_command);
  optional_field(json, "node", verdict.node);
  optional_field(json, "calls", verdict.calls);
  if (json.contains("statistic"))
    verdict.statistic = enum_field(json, "statistic", Statistic::best_process);
  optional_field(json, "allowance", verdict.allowance);
  optional_field(json, "played", verdict.played);
}

void from_json(const Json& json, Run& run) {
  run.about = read_provenance(json, run_format);
  required_field(json, "results", run.results);
}

void from_json(const Json& json, Comparison& comparison) {
  comparison = {};
  comparison.about = read_provenance(json, comparison_format);
  required_field(json, "paired", comparison.paired);
  required_field(json, "margin", comparison.margin);
  required_field(json, "base", comparison.base);
  required_field(json, "new", comparison.next);
  required_field(json, "cases", comparison.cases);
  optional_field(json, "warnings", comparison.warnings);
}

Record record_from_json(const Json& json) {
  if (word_field(json, "format", {run_format, comparison_format}) == 0) return json.get<Run>();
  return json.get<Comparison>();
}

}  // namespace paceline
