#include "suite/manifest_editing.hpp"

#include <toml++/toml.h>

#include <sstream>

#include "model/error.hpp"

namespace paceline {
namespace {

constexpr const char* default_benchmark_name = "main";

toml::table& table_in(toml::table& parent, const std::string& key) {
  if (!parent[key].is_table()) parent.insert_or_assign(key, toml::table());
  return *parent[key].as_table();
}

toml::array array_of_words(const Strings& words) {
  toml::array array;
  for (const std::string& word : words) array.push_back(word);
  return array;
}

std::string text_of_manifest(const toml::table& root) {
  std::ostringstream text;
  text << toml::toml_formatter(root, toml::format_flags::allow_literal_strings |
                                         toml::format_flags::allow_unicode_strings)
       << '\n';
  return text.str();
}

Settings origin_in(const toml::table& project) {
  Settings origin;
  for (const char* key : {"git", "rev", "archive", "sha256"}) {
    if (const auto value = project[key].value<std::string>()) origin[key] = *value;
  }
  return origin;
}

void change_origin(toml::table& project, const Settings& origin) {
  if (origin.contains("git") || origin.contains("archive")) {
    const bool to_git = origin.contains("git");
    project.erase(to_git ? "archive" : "git");
    project.erase(to_git ? "sha256" : "rev");
  }
  for (const auto& [key, value] : origin) project.insert_or_assign(key, value);
}

void change_cmake(toml::table& cmake, const CMakeRecipe& recipe) {
  for (const auto& [name, value] : recipe.defines) {
    table_in(cmake, "defines").insert_or_assign(name, value);
  }
  if (!recipe.targets.empty()) cmake.insert_or_assign("targets", array_of_words(recipe.targets));
  if (!recipe.folder.empty()) cmake.insert_or_assign("folder", recipe.folder);
}

toml::array array_of_data(const std::vector<Download>& data) {
  toml::array array;
  for (const Download& file : data) {
    toml::table entry{{"url", file.url}};
    if (!file.sha256.empty()) entry.insert("sha256", file.sha256);
    if (file.unpack) entry.insert("unpack", true);
    array.push_back(std::move(entry));
  }
  return array;
}

toml::table& benchmark_in(toml::table& suite, const std::string& name) {
  if (!suite["benchmark"].is_array()) {
    toml::array array;
    if (const toml::table* only = suite["benchmark"].as_table()) array.push_back(*only);
    suite.insert_or_assign("benchmark", std::move(array));
  }
  toml::array& all = *suite["benchmark"].as_array();
  if (name.empty() && all.size() > 1) {
    throw UserError("the suite has several benchmarks; name one with --benchmark");
  }
  for (toml::node& each : all) {
    toml::table& benchmark = *each.as_table();
    const std::string known = benchmark["name"].value_or(std::string());
    if (name.empty() || lower_case(known) == lower_case(name)) return benchmark;
  }
  all.push_back(toml::table{{"name", name.empty() ? default_benchmark_name : name}});
  return *all.back().as_table();
}

void change_benchmark(toml::table& benchmark, const SuiteChanges& changes) {
  // A format and a pattern replace each other.
  if (changes.metric.contains("pattern")) benchmark.erase("format");
  if (changes.keys.contains({"format"})) benchmark.erase("metrics");
  for (const auto& [path, value] : changes.keys) {
    toml::table& table = path.size() == 1 ? benchmark : table_in(benchmark, path.front());
    table.insert_or_assign(path.back(), value);
  }
  if (changes.metric.empty()) return;
  if (!benchmark["metrics"][0].is_table()) {
    benchmark.insert_or_assign("metrics", toml::array{toml::table{{"name", "value"}}});
  }
  toml::table& metric = *benchmark["metrics"][0].as_table();
  if (changes.metric.contains("unit")) metric.erase("better");  // it belonged to the former unit
  for (const auto& [key, value] : changes.metric) metric.insert_or_assign(key, value);
}

}  // namespace

std::string change_manifest(const std::string& text, const std::string& suite,
                            const SuiteChanges& changes) {
  toml::table root = toml::parse(text);
  toml::table& table = table_in(table_in(root, "suite"), suite);
  // Components that lie in the suite's own source move with it.
  if (toml::table* components = root["component"].as_table()) {
    for (const auto& [name, node] : *components) {
      toml::table& component = *node.as_table();
      if (origin_in(component) == origin_in(table)) change_origin(component, changes.origin);
    }
  }
  change_origin(table, changes.origin);
  if (!changes.data.empty()) table.insert_or_assign("data", array_of_data(changes.data));
  if (changes.cmake) change_cmake(table_in(table, "cmake"), *changes.cmake);
  if (!changes.build.empty()) table.insert_or_assign("build", array_of_words(changes.build));
  if (changes.has_benchmark()) change_benchmark(benchmark_in(table, changes.benchmark), changes);
  return text_of_manifest(root);
}

std::string extract_suite(const std::string& text, const std::string& from, const std::string& to) {
  toml::table root = toml::parse(text);
  const toml::table suite = *root["suite"][from].as_table();
  root.erase("suite");
  table_in(root, "suite").insert(to, suite);
  return text_of_manifest(root);
}

}  // namespace paceline
