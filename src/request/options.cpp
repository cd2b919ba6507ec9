#include "request/options.hpp"

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include "model/error.hpp"
#include "model/units.hpp"
#include "remote/slurm.hpp"

namespace paceline {
namespace {

// The number at the start of the text, and what follows it.
template <typename Number>
std::optional<std::pair<Number, std::string_view>> leading_number(std::string_view text) {
  text = trim(text);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  return std::pair(number, trim(text.substr(end - text.data())));
}

template <typename Whole>
Whole parse_whole(const std::string& option, const std::string& text) {
  const auto parsed = leading_number<Whole>(text);
  if (parsed && parsed->second.empty() && !trim(text).starts_with('-')) return parsed->first;
  throw UserError("{} {}: it must be a whole number, 0 or more", option, text);
}

double parse_seconds(const std::string& option, const std::string& text) {
  if (const auto parsed = leading_number<double>(text)) {
    const auto [number, unit] = *parsed;
    const std::map<std::string_view, double> longer{{"", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
    const double seconds =
        number *
        (longer.contains(unit) ? longer.at(unit) : conversion_factor(unit, "s").value_or(0));
    if (seconds > 0 && std::isfinite(seconds)) return seconds;
  }
  throw UserError("{} {}: it must be a time above zero, such as 30, 0.5 or 2min", option, text);
}

// --backend, of "-b,--backend LIST".
std::string long_flag_of(const Option& option) {
  return split(split(option.flag, ' ').front(), ',').back();
}

const char* heading_of(OptionSet set) {
  switch (set) {
    case OptionSet::cases:
      return "Cases";
    case OptionSet::toolchain:
    case OptionSet::revision:
      return "Building";
    case OptionSet::commands:
      return "Commands";
    case OptionSet::remote:
      return "Elsewhere";
    default:
      return "Measuring";
  }
}

void read_value(const Option& option, const std::string& text, std::string& value) {
  const std::string choice = lower_case(text);
  if (!option.choices.empty() && std::ranges::count(option.choices, choice) == 0) {
    throw UserError("{} {}: it must be one of {}", long_flag_of(option), text,
                    join(option.choices));
  }
  if (option.adds_up && !value.empty()) {
    value += " " + text;
  } else {
    value = option.choices.empty() ? text : choice;
  }
}

void read_value(const Option& /*option*/, const std::string& text, Strings& values) {
  values.push_back(text);
}

void read_value(const Option& option, const std::string& text, Settings& values) {
  for (const auto& [name, value] : parse_settings({text}, long_flag_of(option)))
    values[name] = value;
}

void read_value(const Option& option, const std::string& text, double& seconds) {
  seconds = parse_seconds(long_flag_of(option), text);
}

void read_value(const Option& option, const std::string& text, std::integral auto& value) {
  value = parse_whole<std::remove_reference_t<decltype(value)>>(long_flag_of(option), text);
}

void add_flag(Flags& flags, Request& request, const Option& option, const std::string& help) {
  if (option.field == nullptr) {
    const auto take = [&request, &option](const std::string& text) {
      request.harness_options[option.key] = text;
    };
    if (has_text(option.flag, " ")) {
      flags.each(option.flag, take, help);
    } else {
      flags.action(option.flag, [take] { take("1"); }, help);
    }
    return;
  }
  std::visit(
      [&]<typename Held>(Held* value) {
        if constexpr (std::is_same_v<Held, bool>) {
          flags.toggle(option.flag, *value, help);
        } else {
          flags.each(
              option.flag,
              [&option, value](const std::string& text) { read_value(option, text, *value); },
              help);
        }
      },
      option.field(request));
}

// A field is reached through a request that may be written.
Json value_of(const Option& option, Request& request) {
  return std::visit([](const auto* value) { return Json(*value); }, option.field(request));
}

void set_value(const Option& option, const Json& json, Request& request) {
  std::visit([&](auto* value) { json.get_to(*value); }, option.field(request));
}

}  // namespace

bool Option::is_set_in(const Request& request) const {
  return Json(request).at(key) != Json(Request()).at(key);
}

void add_options(Flags& flags, Request& request, std::initializer_list<OptionSet> sets) {
  for (const OptionSet set : sets) {
    flags.group(heading_of(set));
    for (const Option& option : all_options()) {
      if (option.set == set) add_flag(flags, request, option, option.help);
    }
  }
  flags.after_parsing([&request](const std::vector<Flags::Typed>& typed) {
    request.typed.clear();
    for (const auto& [flag, value] : typed) request.typed.emplace(flag, value);
    const int size = request.remote.slurm_jobs;
    if (request.typed.contains("--slurm-jobs") && (size < 1 || size > most_array_jobs))
      throw UserError("--slurm-jobs {}: it must be from 1 to {}", size, most_array_jobs);
  });
}

void add_option(Flags& flags, Request& request, std::string_view key, const std::string& help) {
  const Option& option = *std::ranges::find(all_options(), key, &Option::key);
  add_flag(flags, request, option, help.empty() ? option.help : help);
}

Settings parse_settings(const Strings& texts, const std::string& option) {
  Settings settings;
  for (const std::string& text : texts) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals == 0)
      throw UserError("{} {}: write it as NAME=VALUE", option, text);
    settings[text.substr(0, equals)] = text.substr(equals + 1);
  }
  return settings;
}

void to_json(Json& json, const Request& request) {
  Request copy = request;
  for (const Option& option : all_options()) {
    if (option.field != nullptr) json[option.key] = value_of(option, copy);
  }
}

void from_json(const Json& json, Request& request) {
  for (const Option& option : all_options()) {
    if (option.field != nullptr && json.contains(option.key))
      set_value(option, json.at(option.key), request);
  }
}

Json request_identity(const Request& request) {
  Json json = request;
  for (const Option& option : all_options()) {
    if (option.on_resume != Option::OnResume::must_agree) json.erase(option.key);
  }
  return json;
}

void take_resumed_options(const Request& given, Request& stored) {
  using enum Option::OnResume;
  const Json values = given;
  for (const Option& option : all_options()) {
    if (option.on_resume == replaced ||
        (option.on_resume == replaced_if_typed && given.typed.contains(long_flag_of(option))))
      set_value(option, values.at(option.key), stored);
  }
}

double parse_margin(const std::string& text) {
  const auto parsed = leading_number<double>(text);
  if (parsed && (parsed->second.empty() || parsed->second == "%") && parsed->first >= 0 &&
      parsed->first <= 1000) {
    return parsed->first / 100;
  }
  throw UserError("--margin {}: it must be a percentage from 0 to 1000, such as 2 or 0.5", text);
}

}  // namespace paceline
