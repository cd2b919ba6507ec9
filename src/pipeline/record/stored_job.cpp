#include "pipeline/record/stored_job.hpp"

#include <unistd.h>

#include <algorithm>

#include "model/error.hpp"
#include "request/options.hpp"
#include "request/sealing.hpp"

namespace paceline {
namespace {

bool is_label_of_url(const std::string& label) {
  return label.find('@') != std::string::npos;
}

std::string variable_that_holds(const Secret& secret) {
  if (variable_or(secret.label.c_str(), "") == secret.value) return secret.label;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (text.substr(equals + 1) == secret.value) return std::string(text.substr(0, equals));
  }
  return "";
}

// A variable cannot stand for two values, nor for another than the one that it had.
Json source_of_secret(const Secret& secret, const Secrets& all) {
  std::string variable = variable_that_holds(secret);
  const bool is_inherited = !variable.empty();
  if (!is_inherited && !is_label_of_url(secret.label) &&
      std::getenv(secret.label.c_str()) == nullptr &&
      std::ranges::count(all, secret.label, &Secret::label) == 1) {
    variable = secret.label;
  }
  return {{"label", secret.label},
          {"number", secret.number},
          {"variable", variable},
          {"is_inherited", is_inherited}};
}

std::string text_of_choice(const Json& value) {
  if (!value.is_array()) return value.is_string() ? value.get<std::string>() : value.dump();
  Strings words;
  for (const Json& element : value) words.push_back(text_of_choice(element));
  return shell_line(words);
}

void add_choices(const std::string& name, const Json& value, Settings& choices) {
  if (!value.is_object()) {
    choices[name] = text_of_choice(value);
    return;
  }
  for (const auto& member : value.items())
    add_choices(name + "/" + member.key(), member.value(), choices);
}

Settings all_choices_of(const Job& job) {
  const Sides sides = job.is<AbWork>() ? std::get<AbWork>(job.work).sides : Sides();
  Json json = request_identity(job.request);
  json["base"] = sides.base.side.settings;
  json["new"] = sides.next.side.settings;
  if (sides.base.request.prepare != sides.next.request.prepare)
    json["prepares"] = {sides.base.request.prepare, sides.next.request.prepare};
  Settings choices;
  add_choices("", json, choices);
  return choices;
}

// Those that are not the default, and those that were typed although they are.
Settings choices_of(const Job& job, const std::multimap<std::string, std::string>& typed) {
  const Settings defaults = all_choices_of({.request = {.allows_commands = job.is<AbWork>()}});
  Settings choices = all_choices_of(job);
  std::erase_if(choices, [&](const auto& choice) {
    const auto& [name, value] = choice;
    return defaults.contains(name) && defaults.at(name) == value &&
           !typed.contains("--" + name.substr(name.rfind('/') + 1));
  });
  return choices;
}

std::string missing_secret_text(const std::string& label, const std::string& variable) {
  const std::string what = is_label_of_url(label) ? "the password for " + label : label;
  return variable.empty() ? what : fmt::format("{} (or set ${})", what, variable);
}

}  // namespace

void store_job(const Job& job, Json& stored) {
  Json sealed = job;
  const Secrets secrets = take_secrets(sealed);
  stored["job"] = std::move(sealed);
  stored["secrets"] = Json::array();
  for (const Secret& secret : secrets) stored["secrets"] += source_of_secret(secret, secrets);
}

JobToResume::JobToResume(const Json& stored, const Job& given)
    : secret_sources_(stored.value("secrets", Json::array())) {
  Json then = stored.at("job").get<Job>();
  if (!stored.contains("secrets")) stored_secrets_ = take_secrets(then);
  stored_ = then.get<Job>();
  stored_choices_ = choices_of(stored_, given.request.typed);

  Json now = given;
  given_secrets_ = take_secrets(now);
  given_choices_ = choices_of(now.get<Job>(), given.request.typed);
}

bool JobToResume::agrees() const {
  return std::ranges::all_of(given_choices_, [&](const auto& given) {
    const auto stored = stored_choices_.find(given.first);
    return stored != stored_choices_.end() &&
           gaps_in(stored->second).outline == gaps_in(given.second).outline;
  });
}

bool JobToResume::is_repeated() const {
  return agrees() && std::ranges::all_of(stored_choices_, [&](const auto& stored) {
           return given_choices_.contains(stored.first) ||
                  !gaps_in(stored.second).positions.empty();
         });
}

// By its place and not by its order, so that the sides cannot get each other's.
std::optional<std::string> JobToResume::given_value(std::size_t position) const {
  for (const auto& [name, text] : given_choices_) {
    const std::vector<std::size_t> stored = gaps_in(stored_choices_.at(name)).positions;
    const auto gap = std::ranges::find(stored, position);
    if (gap != stored.end())
      return given_secrets_.at(gaps_in(text).positions.at(gap - stored.begin())).value;
  }
  return std::nullopt;
}

Job JobToResume::restored(const std::string& run) const {
  Secrets secrets = stored_secrets_;
  Strings missing;
  for (const Json& each : secret_sources_) {
    const std::string variable = each.at("variable");
    const std::string value =
        given_value(secrets.size()).value_or(variable_or(variable.c_str(), ""));
    const Secret& secret = secrets.emplace_back(Secret{each.at("label"), each.at("number"), value});
    const std::string text = missing_secret_text(secret.label, variable);
    if (value.empty() && std::ranges::count(missing, text) == 0) missing.push_back(text);
    // Otherwise a side or a case that was not given it would inherit it.
    if (!each.at("is_inherited").get<bool>()) unsetenv(variable.c_str());
  }
  if (!missing.empty()) {
    throw UserError("{} needs secrets, which are not stored; repeat the option or operand with {}",
                    run, join(missing, " and "));
  }
  Json json = stored_;
  put_secrets(json, secrets);
  return json.get<Job>();
}

}  // namespace paceline
