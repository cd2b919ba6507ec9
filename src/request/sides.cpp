#include "request/sides.hpp"

#include <algorithm>

#include "model/error.hpp"
#include "request/options.hpp"
#include "suite/column.hpp"

namespace paceline {
namespace {

void add_flags(std::string& flags, const std::string& more) {
  flags += (flags.empty() ? "" : " ") + more;
}

// "env." of env.NAME; all of a key without a name.
std::string_view stem_of(const Option& option) {
  const std::string_view key = option.side_key;
  return key.substr(0, key.find("NAME"));
}

const Option& side_option(const std::string& key) {
  Strings known;
  for (const Option& option : all_options()) {
    if (option.side_key == nullptr) continue;
    const std::string_view stem = stem_of(option);
    if (stem.ends_with('.') ? key.starts_with(stem) && key != stem : key == stem) return option;
    known.emplace_back(option.side_key);
  }
  throw UserError("a side has no setting \"{}\"; there are {}", key, join(known));
}

// It takes the place of what both sides were given, unless it adds up.
void apply_setting(const std::string& key, const std::string& value, Request& request) {
  const Option& option = side_option(key);
  const std::string name = key.substr(stem_of(option).size());
  const Option::Field field = option.field(request);
  if (auto* const* settings = std::get_if<Settings*>(&field)) {
    (**settings)[name] = value;
  } else if (auto* const* list = std::get_if<Strings*>(&field)) {
    const std::string lead = name.empty() ? "" : name + "=";
    std::erase_if(**list, [&](const std::string& each) { return each.starts_with(lead); });
    (*list)->push_back(lead + value);
  } else if (option.adds_up) {
    add_flags(*std::get<std::string*>(field), value);
  } else {
    *std::get<std::string*>(field) = value;
  }
}

Settings parse_side(const Strings& texts, const std::string& option) {
  Settings settings;
  for (const std::string& text : texts) {
    const auto [key, value] = *parse_settings({text}, option).begin();
    const auto [known, is_new] = settings.emplace(key, value);
    if (is_new) continue;
    if (!side_option(key).adds_up) {
      throw UserError("{} has {} twice, and a side can have only one; remove the other", option,
                      key);
    }
    add_flags(known->second, value);
  }
  return settings;
}

SideRequest side_with(const Request& request, const Settings& settings, const char* plain_label) {
  SideRequest made{{.settings = settings}, request};
  Strings labels;
  for (const auto& [key, value] : settings) {
    apply_setting(key, value, made.request);
    labels.push_back(key == "rev" && value != "." ? value : fmt::format("{}={}", key, value));
  }
  made.request.variant = lower_case(made.request.variant);
  made.side.label = labels.empty() ? plain_label : join(labels, " ");
  return made;
}

bool names_variant(const SideRequest& side) {
  const Settings& settings = side.side.settings;
  return settings.contains("variant") ||
         (settings.contains("backend") && settings.at("backend").find(':') != std::string::npos);
}

SideRequest side_of_operand(const Request& request, const std::string& operand) {
  SideRequest made{{.label = operand}, request};
  made.request.whats = {operand};
  return made;
}

}  // namespace

bool Sides::differ_in(const std::string& key) const {
  const auto value = [&](const SideRequest& side) {
    const Settings& settings = side.side.settings;
    return settings.contains(key) ? std::optional(settings.at(key)) : std::nullopt;
  };
  return value(base) != value(next);
}

Sides make_sides(const Request& request, const Strings& base_settings,
                 const Strings& next_settings) {
  if (base_settings.empty() && next_settings.empty()) {
    if (request.whats.size() == 2) {
      return {side_of_operand(request, request.whats[0]),
              side_of_operand(request, request.whats[1]), true};
    }
    throw UserError(
        "ab needs two things to compare, or settings such as --base rev=main --new rev=HEAD");
  }
  Sides sides{side_with(request, parse_side(base_settings, "--base"), "base"),
              side_with(request, parse_side(next_settings, "--new"), "new")};
  // Opposite a named variant, a side that names none means the portable one.
  if (names_variant(sides.base) != names_variant(sides.next)) {
    Request& plain = (names_variant(sides.base) ? sides.next : sides.base).request;
    const auto has_variant = [](const Column& column) { return !column.variant.empty(); };
    if (std::ranges::none_of(parse_columns(plain.backends), has_variant))
      plain.variant = portable_variant;
  }
  return sides;
}

}  // namespace paceline
