// The kinds of value that several keys of a manifest share, each checked as it is read.
#include <charconv>
#include <cmath>

#include "model/error.hpp"
#include "model/units.hpp"
#include "patterns/pattern.hpp"
#include "suite/manifest.hpp"
#include "suite/manifest_tables.hpp"

namespace paceline {
namespace {

// In an array, a string is one value if it has a comma, or is a version such as "1.10".
Values read_axis_element(const ManifestField& field) {
  const std::string& text = field.word();
  if (text.empty() || text.find(',') != std::string::npos) return {text};
  Values values = field.locating_errors([&] { return parse_sweep(field.key, text); });
  const bool only_digits = text.find_first_not_of("0123456789.") == std::string::npos;
  if (field.kind == ManifestField::Kind::string && only_digits && values.size() == 1 &&
      to_string(values[0]) != text) {
    return {text};
  }
  return values;
}

Pattern read_expression(const ManifestField& field) {
  const std::string& expression = field.string();
  try {
    return Pattern(expression);
  } catch (const UserError& error) {
    field.refuse(fmt::format("is no regular expression in RE2's syntax: {}", error.what()));
  }
}

std::string read_pattern(const ManifestField& field) {
  if (read_expression(field).group_count() == 0) {
    field.refuse("has no group; put the number in parentheses, as in 'took ([0-9.]+) ms'");
  }
  return field.text;
}

Better read_better(const ManifestField& metric, const std::string& unit) {
  if (metric.find("better") == nullptr) {
    if (conversion_factor(unit, "s") || conversion_factor(unit, "B")) return Better::lower;
    if (unit.ends_with("/s")) return Better::higher;
  }
  const ManifestField& field = metric.require("better", R"(better = "lower" or "higher")");
  const std::string better = lower_case(trim(field.string()));
  if (better != "lower" && better != "higher") {
    field.refuse(fmt::format(R"(must be "lower" or "higher", not "{}")", field.text));
  }
  return better == "lower" ? Better::lower : Better::higher;
}

}  // namespace

std::string read_template(const ManifestField& field, const Settings& known) {
  const std::string& text = field.word();
  field.locating_errors([&] { return fill_placeholders(text, known); });
  return text;
}

Settings read_variables(const ManifestField& table, const Settings& known) {
  Settings variables;
  for (const ManifestField& entry : table.entries()) {
    if (entry.key.empty() || entry.key.find('=') != std::string::npos) {
      entry.refuse("is no variable's name; write NAME = \"value\"");
    }
    variables[entry.key] = read_template(entry, known);
  }
  return variables;
}

Strings read_command(const ManifestField& field, const Settings& known) {
  const bool is_line = field.kind == ManifestField::Kind::string;
  if (!is_line && field.kind != ManifestField::Kind::array) {
    field.refuse_kind("an array of words or a shell line");
  }
  Strings words;
  for (const ManifestField& word : field.one_or_many()) words.push_back(read_template(word, known));
  if (words.empty() || trim(words[0]).empty()) field.refuse("is empty; name the program to run");
  if (words[0].starts_with('-')) {
    field.refuse(fmt::format(R"("{}" is no program; a command is ["make", "-j4"] or "make -j4", )"
                             R"(and build is an array of commands)",
                             words[0]));
  }
  return is_line ? Strings{"sh", "-c", words[0]} : words;
}

void claim_name(const ManifestField& field, const std::string& name, std::set<std::string>& taken) {
  if (trim(name).empty()) field.refuse("the name is empty; give it one");
  if (!taken.insert(lower_case(name)).second) {
    field.refuse(fmt::format("the name \"{}\" is used twice; rename one", name));
  }
}

Values read_axis(const ManifestField& field) {
  if (field.kind != ManifestField::Kind::array) {
    const std::string& text = field.word();
    return field.locating_errors([&] { return parse_sweep(field.key, text); });
  }
  Values values;
  std::set<Value> seen;
  for (const ManifestField& element : field.children) {
    for (const Value& value : read_axis_element(element)) {
      if (seen.insert(value).second) values.push_back(value);
    }
    field.locating_errors([&] { check_case_count(static_cast<double>(values.size())); });
  }
  if (values.empty()) field.refuse("has no value; give it at least one");
  return values;
}

std::string read_check_pattern(const ManifestField& field) {
  const Pattern expression = read_expression(field);
  if (expression.is_found_in("") && expression.is_found_in("?")) {
    field.refuse("matches any line, so the check could not fail; name what a right run prints");
  }
  return field.text;
}

double read_margin(const ManifestField& field) {
  std::string_view text = trim(field.word());
  if (text.ends_with('%')) text = trim(text.substr(0, text.size() - 1));
  const std::string digits(text);
  const char* last = digits.data() + digits.size();
  double percent = 0;
  const auto [end, error] = std::from_chars(digits.data(), last, percent);
  if (error != std::errc() || end != last || !std::isfinite(percent) || percent < 0) {
    field.refuse(fmt::format("must be a percentage of 0 or more, such as 2.5, not {}", field.text));
  }
  return percent / 100;
}

std::vector<MetricPattern> read_metric_patterns(const ManifestField& field) {
  std::vector<MetricPattern> metrics;
  std::set<std::string> names;
  for (const ManifestField& table : field.one_or_many()) {
    table.allow_keys({"name", "pattern", "unit", "better"});
    MetricPattern& metric = metrics.emplace_back();
    const ManifestField& name = table.require("name", R"(name = "rate")");
    metric.name = name.string();
    claim_name(name, metric.name, names);
    metric.pattern = read_pattern(table.require("pattern", "pattern = 'took ([0-9.]+) ms'"));
    if (const ManifestField* unit = table.find("unit")) metric.unit = trim(unit->string());
    metric.better = read_better(table, metric.unit);
  }
  return metrics;
}

}  // namespace paceline
