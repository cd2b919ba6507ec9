#include "protocol/codec.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "formats/json_variant.hpp"
#include "formats/result_json.hpp"
#include "model/error.hpp"
#include "model/secrets.hpp"

namespace paceline {

namespace {

// JSON's strings are UTF-8. Other text travels as an array of its bytes.
Json bytes_to_json(const std::string& text) {
  const bool is_ascii = std::ranges::none_of(text, [](unsigned char byte) { return byte > 127; });
  return is_ascii ? Json(text) : Json(std::vector<unsigned char>(text.begin(), text.end()));
}

std::string bytes_from_json(const Json& json) {
  if (json.is_string()) return json;
  const auto bytes = json.get<std::vector<unsigned char>>();
  return {bytes.begin(), bytes.end()};
}

}  // namespace

// NOLINTBEGIN(misc-use-anonymous-namespace): the library finds these beside their type
static void to_json(Json& json, const Command& command) {
  json = {{"argv", Json::array()},
          {"environment", Json::object()},
          {"directory", bytes_to_json(command.directory)}};
  for (const std::string& word : command.argv) json["argv"].push_back(bytes_to_json(word));
  for (const auto& [name, value] : command.environment) {
    json["environment"][name] = bytes_to_json(value);
  }
}

static void from_json(const Json& json, Command& command) {
  command = {.directory = bytes_from_json(json.at("directory"))};
  for (const Json& word : json.at("argv")) command.argv.push_back(bytes_from_json(word));
  for (const auto& [name, value] : json.at("environment").items()) {
    command.environment[name] = bytes_from_json(value);
  }
}
// NOLINTEND(misc-use-anonymous-namespace)

// NOLINTBEGIN: the library's macros
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MetricPattern, name, pattern, unit, better)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OutputReading, metrics, format, file, check_pattern,
                                   check_command)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Repetition, calls, most_rounds, spread)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Program, driver, command, launched, device, reference_prefix,
                                   slow_start, shares_gpu, prepare, warmup, reading,
                                   is_named_by_content, compute_sanitizer, listed_cases)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Task, program, id, own_name, declares_cache)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pair, base, next, margin, played)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shift, log_ratio, commits)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, programs, tasks, pairs, seed, budget, timeout, once,
                                   harness_options, log_folder, waits_for_lock, metric, case_count,
                                   order_seed, shift, sanitize, reference_folder, announces_overrun,
                                   repetition, open_results, listing_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Query, kind, program, timeout)

namespace event {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Prepared, cases, budget, builds, failures, toolchain, revision,
                                   comparison)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OnMachine, machine)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Started, index)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measured, index, result)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Judged, index, verdict, final)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Warning, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(UsedCode, identities)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Bisected, conclusion, comparison)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cleaned, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failed, error, is_bad_input)
}  // namespace event
// NOLINTEND

namespace {

// In the order of Event's alternatives.
constexpr std::array event_names{"prepared",  "machine",  "start",     "result",   "verdict",
                                 "warning",   "note",     "used_code", "bisected", "cleaned",
                                 "submitted", "finished", "failed",    "idle"};

// The files of a Slurm array that release 0.1 submitted have three events in another form.
Json upgraded_event(Json json) {
  if (json.contains("agenda")) {
    json.update(Json(json["agenda"]));
    json["event"] = "prepared";
  }
  json.emplace("event", "failed");
  if (json["event"] == "answer") json["event"] = "finished";
  return json;
}

}  // namespace

std::string plan_to_line(const Plan& plan) {
  // The worker masks its logs. It is told only of the secrets that its programs get anyway.
  std::string given;
  for (const Program& program : plan.programs) {
    given += fmt::format("{}\n{}\n{}\n", program.command.line(), program.prepare,
                         shell_line(program.reading.check_command));
  }
  Json json = plan;
  json["secrets"] = secrets_to_text(secrets_in(given));
  return dump_json(json);
}

Plan plan_from_line(const std::string& line) {
  const Json json = parse_json(line, "the plan");
  adopt_secrets(secrets_from_text(json.value("secrets", "")));
  return json.get<Plan>();
}

std::string query_to_line(const Query& query) {
  return dump_json(query);
}

Query query_from_line(const std::string& line) {
  return parse_json(line, "the query").get<Query>();
}

std::string event_to_line(const Event& event) {
  return dump_json(variant_to_json(event, "event", event_names));
}

Event event_from_line(const std::string& line) {
  Event event;
  variant_from_json(upgraded_event(parse_json(line, "paceline-worker's output")), "event",
                    event_names, event);
  return event;
}

}  // namespace paceline
