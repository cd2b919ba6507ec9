#include "jobs/resumption.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/result_json.hpp"
#include "model/error.hpp"
#include "store/store.hpp"

namespace paceline {
namespace {

// A run of this machine alone may have stored only its request.
Resumption resumption_in(const Json& json) {
  return {json.contains("errand") ? json.at("errand").get<Errand>()
                                  : Errand{.request = json.at("request").get<Request>()},
          json.at("directory"), json.at("builds").get<Settings>(), json.value("done", Strings())};
}

Unfinished stored_unfinished(Store& store, RunId id) {
  const std::string text = store.request(id);
  if (text.empty())
    throw UserError("run {} was not measured by `paceline run`, and cannot be resumed", id);
  return {resumption_in(parse_json(text, "the stored request")), id};
}

fs::path start_file(const Context& context) {
  return context.workdir_root() / "paceline-starting.json";
}

// Another command may remove the file at any moment.
std::optional<Unfinished> remembered_start(const Context& context) {
  try {
    const Json json = parse_json(read_file(start_file(context)), start_file(context));
    return Unfinished{resumption_in(json), std::nullopt, record_from_json(json.at("header"))};
  } catch (const UserError&) {
    return std::nullopt;
  }
}

Json resumption_json(const Resumption& resumption) {
  return {{"errand", resumption.errand},
          {"directory", resumption.directory},
          {"builds", resumption.builds},
          {"done", resumption.done}};
}

std::string errand_identity(Errand errand) {
  std::string identity;
  for (const Request* request : errand.requests()) identity += request_identity(*request);
  return identity;
}

bool is_same_command(const Errand& one, const Errand& other) {
  return std::string_view(command_of(one)) == command_of(other);
}

Unfinished newest_unfinished(Store& store, const Errand& given, const Context& context) {
  const bool has_operands = !given.request.whats.empty();
  const auto fits = [&](const Unfinished& each) {
    const Errand& errand = each.resumption.errand;
    return is_same_command(errand, given) &&
           (!has_operands || errand_identity(errand) == errand_identity(given));
  };
  const std::vector<RunEntry> entries = store.entries();
  if (auto start = remembered_start(context); start && fits(*start)) {
    // A command that is killed just as it enters the store is in both.
    const auto is_stored = [&](const RunEntry& entry) {
      return store.request(entry.id).find(start->resumption.errand.ticket) != std::string::npos;
    };
    if (std::ranges::none_of(entries, is_stored)) return *start;
  }
  for (const RunEntry& entry : entries) {
    if (entry.about.complete || store.request(entry.id).empty()) continue;
    if (Unfinished stored = stored_unfinished(store, entry.id); fits(stored)) return stored;
  }
  throw UserError("there is no unfinished run{} to resume; `paceline runs` lists them",
                  has_operands ? " with these operands and options" : "");
}

void take_limits(const Request& given, Request& stored) {
  if (given.budget > 0) stored.budget = given.budget;
  if (given.timeout != default_timeout_seconds) stored.timeout = given.timeout;
  stored.no_rebuild = stored.no_rebuild || given.no_rebuild;
  stored.no_wait = given.no_wait;
  stored.detach = given.detach;
}

}  // namespace

std::string resumption_text(const Resumption& resumption) {
  return dump_json(resumption_json(resumption));
}

const char* command_of(const Errand& errand) {
  return errand.kind == Errand::Kind::ab ? "ab" : "run";
}

void remember_start(const Resumption& resumption, const Record& header, Context& context) {
  Json json = resumption_json(resumption);
  json["header"] = header_to_json(header);
  context.workdir();
  write_file(start_file(context), dump_json(json));
}

void forget_start(const Resumption& resumption, Context& context) {
  const std::optional<Unfinished> start = remembered_start(context);
  if (start && start->resumption.errand.ticket == resumption.errand.ticket)
    fs::remove(start_file(context));
}

Unfinished find_unfinished(const std::string& reference, const Errand& given, Context& context) {
  Store store(context.workdir().store_file());
  Unfinished found = reference.empty() ? newest_unfinished(store, given, context)
                                       : stored_unfinished(store, store.resolve(reference));
  Errand& errand = found.resumption.errand;
  const std::string name = found.id ? fmt::format("run {}", *found.id) : "the unfinished run";
  if (!is_same_command(errand, given)) {
    throw UserError("{} is resumed by `paceline {} --resume {}`", name, command_of(errand),
                    reference);
  }
  const Request plain{.allows_commands = given.kind == Errand::Kind::ab};
  if (request_identity(given.request) != request_identity(plain) &&
      errand_identity(given) != errand_identity(errand)) {
    throw UserError("{} had other operands or options; give --resume alone, or with the same ones",
                    name);
  }
  take_limits(given.request, errand.request);
  for (Request* request : errand.requests()) take_limits(given.request, *request);
  return found;
}

}  // namespace paceline
