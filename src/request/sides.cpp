#include "request/sides.hpp"

#include <algorithm>
#include <functional>

#include "model/error.hpp"
#include "suite/column.hpp"

namespace paceline {
namespace {

// A key that ends in a dot is followed by a name.
struct SideKey {
  std::string key;
  std::function<void(Request&, const std::string& name, const std::string& value)> apply;
  bool adds_up = false;  // when it is given twice for a side
};

void add_flags(std::string& flags, const std::string& more) {
  flags += (flags.empty() ? "" : " ") + more;
}

void set_param(Request& request, const std::string& name, const std::string& value) {
  std::erase_if(request.params,
                [&](const std::string& each) { return each.starts_with(name + "="); });
  request.params.push_back(name + "=" + value);
}

const std::vector<SideKey>& side_keys() {
  using Text = const std::string&;
  static const std::vector<SideKey> keys{
      {"rev", [](Request& request, Text, Text value) { request.rev = value; }},
      {"cxx", [](Request& request, Text, Text value) { request.build.cxx = value; }},
      {"cxxflags",
       [](Request& request, Text, Text value) { add_flags(request.build.cxxflags, value); }, true},
      {"cc", [](Request& request, Text, Text value) { request.build.cc = value; }},
      {"cflags", [](Request& request, Text, Text value) { add_flags(request.build.cflags, value); },
       true},
      {"cudaflags",
       [](Request& request, Text, Text value) { add_flags(request.build.cudaflags, value); }, true},
      {"link", [](Request& request, Text, Text value) { add_flags(request.build.link, value); },
       true},
      {"sycl", [](Request& request, Text, Text value) { request.build.sycl = value; }},
      {"ur", [](Request& request, Text, Text value) { request.build.ur = value; }},
      {"adapter", [](Request& request, Text, Text value) { request.build.adapter = value; }},
      {"entry", [](Request& request, Text, Text value) { request.entry = value; }},
      {"device", [](Request& request, Text, Text value) { request.device = value; }},
      {"backend", [](Request& request, Text, Text value) { request.backends = {value}; }},
      {"variant", [](Request& request, Text, Text value) { request.variant = lower_case(value); }},
      {"threads", [](Request& request, Text, Text value) { request.threads = value; }},
      {"env.", [](Request& request, Text name, Text value) { request.environment[name] = value; }},
      {"cmake.",
       [](Request& request, Text name, Text value) { request.cmake_defines[name] = value; }},
      {"p.", set_param},
  };
  return keys;
}

const SideKey& side_key_of(const std::string& key) {
  Strings known;
  for (const SideKey& each : side_keys()) {
    const bool takes_name = each.key.ends_with('.');
    if (takes_name ? key.starts_with(each.key) && key != each.key : key == each.key) return each;
    known.push_back(takes_name ? each.key + "NAME" : each.key);
  }
  throw UserError("a side has no setting \"{}\"; there are {}", key, join(known));
}

Settings parse_side(const Strings& texts, const std::string& option) {
  Settings settings;
  for (const std::string& text : texts) {
    const auto [key, value] = *parse_settings({text}, option).begin();
    const auto [known, is_new] = settings.emplace(key, value);
    if (is_new) continue;
    if (!side_key_of(key).adds_up) {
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
    const SideKey& known = side_key_of(key);
    known.apply(made.request, key.substr(known.key.size()), value);
    labels.push_back(key == "rev" && value != "." ? value : fmt::format("{}={}", key, value));
  }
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
