#include "protocol/codec.hpp"

#include <nlohmann/json.hpp>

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
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plan, programs, tasks, pairs, seed, budget, timeout, once, audit,
                                   threshold, log_folder, waits_for_lock, metric, case_count,
                                   order_seed, shift, sanitize, reference_folder, announces_overrun,
                                   repetition, open_results, listing_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Query, kind, program, timeout)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Agenda, cases, budget, failures, toolchain, revision, builds,
                                   comparison, conclusion)
// NOLINTEND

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
  return parse_json(line, "the inquiry").get<Query>();
}

void EventWriter::on_agenda(const Agenda& agenda) {
  write_(dump_json({{"event", "agenda"}, {"agenda", agenda}}));
}

void EventWriter::on_machine(const Machine& machine) {
  write_(dump_json({{"event", "machine"}, {"machine", machine}}));
}

void EventWriter::on_start(std::size_t index) {
  write_(dump_json({{"event", "start"}, {"index", index}}));
}

void EventWriter::on_result(std::size_t index, const Result& result) {
  write_(dump_json({{"event", "result"}, {"index", index}, {"result", result}}));
}

void EventWriter::on_verdict(std::size_t index, const CaseVerdict& verdict, bool final) {
  write_(
      dump_json({{"event", "verdict"}, {"index", index}, {"verdict", verdict}, {"final", final}}));
}

void EventWriter::on_warning(const std::string& text) {
  write_(dump_json({{"event", "warning"}, {"text", text}}));
}

void EventWriter::on_note(const std::string& text) {
  write_(dump_json({{"event", "note"}, {"text", text}}));
}

void EventWriter::on_answer(const std::string& text) {
  write_(dump_json({{"event", "answer"}, {"text", text}}));
}

void EventWriter::on_used_code(const Settings& identities) {
  write_(dump_json({{"event", "used_code"}, {"identities", identities}}));
}

void EventWriter::write_error(const std::exception& error) {
  const bool is_bad_input = dynamic_cast<const UserError*>(&error) != nullptr;
  write_(dump_json({{"error", error.what()}, {"is_bad_input", is_bad_input}}));
}

std::optional<EventError> error_in_event(const std::string& line) {
  if (!line.starts_with(R"({"error":)")) return std::nullopt;
  const Json event = parse_json(line, "paceline-worker's output");
  return EventError{event.at("error"), event.at("is_bad_input")};
}

void read_event(const std::string& line, Listener& listener) {
  if (const auto error = error_in_event(line)) {
    if (error->is_bad_input) throw UserError("{}", error->text);
    throw std::runtime_error(error->text);
  }
  const Json event = parse_json(line, "paceline-worker's output");
  const Json& kind = event.at("event");
  if (kind == "agenda") {
    listener.on_agenda(event.at("agenda"));
  } else if (kind == "machine") {
    listener.on_machine(event.at("machine"));
  } else if (kind == "start") {
    listener.on_start(event.at("index"));
  } else if (kind == "result") {
    listener.on_result(event.at("index"), event.at("result"));
  } else if (kind == "verdict") {
    listener.on_verdict(event.at("index"), event.at("verdict"), event.at("final"));
  } else if (kind == "warning") {
    listener.on_warning(event.at("text"));
  } else if (kind == "note") {
    listener.on_note(event.at("text"));
  } else if (kind == "answer") {
    listener.on_answer(event.at("text"));
  } else if (kind == "used_code") {
    listener.on_used_code(event.at("identities").get<Settings>());
  }
}

}  // namespace paceline
