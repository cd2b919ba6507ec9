#include "suite/manifest.hpp"

#include "suite/manifest_values.hpp"

namespace paceline {
namespace {

Settings project_placeholders() {
  return {{"source", ""}, {"build", ""}, {"cxx", ""}, {"cxxflags", ""}, {"jobs", ""}};
}

std::string read_driver(const ManifestField& field) {
  std::string driver = lower_case(trim(field.string()));
  if (!driver.empty() && driver != "native" && driver != "gbench" && driver != "command") {
    field.refuse(
        fmt::format("unknown driver \"{}\"; there are native, gbench and command", driver));
  }
  return driver;
}

// Drivers other than `command` look at the executable and add arguments, which a shell would hide.
Strings expose_program(const std::string& line, const std::string& driver) {
  Strings words = split(trim(line), ' ');
  std::erase(words, "");
  const bool needs_shell = line.find_first_of("|&;<>()$`\\\"'*?[#~!\t\n") != std::string::npos ||
                           words[0].find('=') != std::string::npos;
  if (!needs_shell) return words;
  if (driver.empty()) return {"sh", "-c", line};
  return {"sh", "-c", fmt::format("{} \"$@\"", trim(line)), "sh"};
}

Axes read_params(const ManifestField& table) {
  Axes axes;
  for (const ManifestField& entry : table.entries()) {
    if (entry.key.empty() || project_placeholders().contains(entry.key)) {
      entry.refuse(fmt::format("a parameter cannot be called \"{}\"; rename it", entry.key));
    }
    axes[entry.key] = read_axis(entry);
    table.locating_errors([&] { check_case_count(count_combinations(axes)); });
  }
  return axes;
}

ManifestBenchmark read_benchmark(const ManifestField& table, std::set<std::string>& names) {
  table.allow_keys({"name", "driver", "run", "env", "directory", "params", "margin", "metrics"});
  ManifestBenchmark benchmark;
  const ManifestField& name = table.require("name", R"(name = "NAME")");
  benchmark.name = name.string();
  claim_name(name, benchmark.name, names);
  if (const auto* driver = table.find("driver")) benchmark.driver = read_driver(*driver);
  if (const auto* params = table.find("params")) benchmark.params = read_params(*params);
  if (const auto* margin = table.find("margin")) benchmark.margin = read_margin(*margin);
  if (const auto* metrics = table.find("metrics")) {
    if (!benchmark.driver.empty() && benchmark.driver != "command") {
      metrics->refuse(R"(patterns are for driver = "command"; other drivers report their own)");
    }
    benchmark.metrics = read_metric_patterns(*metrics);
  }

  Settings known = project_placeholders();
  for (const auto& [param, values] : benchmark.params) known[param] = "";
  const ManifestField& run = table.require("run", R"(run = ["{build}/PROGRAM"])");
  benchmark.run = read_command(run, known);
  if (run.kind == ManifestField::Kind::string && benchmark.driver != "command") {
    benchmark.run = expose_program(run.text, benchmark.driver);
  }
  if (const auto* env = table.find("env")) benchmark.env = read_variables(*env, known);
  if (const auto* folder = table.find("directory")) {
    benchmark.directory = read_template(*folder, known);
  }
  return benchmark;
}

std::optional<CMakeRecipe> read_cmake_recipe(const ManifestField& table) {
  CMakeRecipe recipe;
  if (table.kind == ManifestField::Kind::boolean) {
    return table.text == "true" ? std::optional(recipe) : std::nullopt;
  }
  table.allow_keys({"defines", "targets", "folder"});
  if (const auto* defines = table.find("defines")) {
    recipe.defines = read_variables(*defines, project_placeholders());
    for (const ManifestField& define : defines->entries()) {
      if (define.kind != ManifestField::Kind::boolean) continue;
      recipe.defines[define.key] = define.text == "true" ? "ON" : "OFF";
    }
  }
  if (const auto* targets = table.find("targets")) {
    for (const auto& target : targets->one_or_many()) recipe.targets.push_back(target.string());
  }
  if (const auto* folder = table.find("folder")) {
    recipe.folder = folder->string();
    if (fs::path(recipe.folder).is_absolute()) {
      folder->refuse("would be the same at every revision; make it relative to the source");
    }
  }
  return recipe;
}

void read_origin(const ManifestField& table, ManifestSuite& suite) {
  if (const auto* git = table.find("git")) {
    suite.git = trim(git->string());
    if (suite.git.empty()) git->refuse("is empty; give a repository's URL or path");
    const bool is_path = suite.git.find(':') == std::string::npos;
    if (is_path) suite.git = (suite.folder / suite.git).lexically_normal();
  }
  if (const auto* rev = table.find("rev")) {
    if (suite.git.empty()) rev->refuse("needs git = \"URL\"; for this folder's history, use --rev");
    suite.rev = trim(rev->string());
  }
}

// `cases` counts those of the whole file.
ManifestSuite read_suite(const ManifestField& table, const fs::path& folder, double& cases) {
  table.allow_keys({"git", "rev", "cmake", "build", "benchmark"});
  if (table.key.find('/') != std::string::npos) table.refuse("a suite's name cannot hold a /");
  ManifestSuite suite{.name = table.key, .folder = folder};
  read_origin(table, suite);
  if (const auto* cmake = table.find("cmake")) suite.cmake = read_cmake_recipe(*cmake);
  if (const auto* build = table.find("build")) {
    for (const ManifestField& step : build->one_or_many()) {
      suite.build.push_back(read_command(step, project_placeholders()));
    }
  }

  const std::string heading = fmt::format("[[suite.{}.benchmark]]", suite.name);
  const ManifestField& benchmarks = table.require("benchmark", heading);
  std::set<std::string> names;
  for (const ManifestField& each : benchmarks.one_or_many()) {
    suite.benchmarks.push_back(read_benchmark(each, names));
    cases += count_combinations(suite.benchmarks.back().params);
    each.locating_errors([&] { check_case_count(cases); });
  }
  if (suite.benchmarks.empty()) benchmarks.refuse("is empty; add " + heading);
  return suite;
}

}  // namespace

std::vector<ManifestSuite> read_manifest(const fs::path& file) {
  const ManifestField root = ManifestField::read(file);
  root.allow_keys({"suite"});
  const ManifestField& tables = root.require("suite", "[suite.NAME]");
  if (tables.kind != ManifestField::Kind::table || tables.children.empty()) {
    tables.refuse("needs a name; write [suite.NAME]");
  }

  const fs::path folder = fs::canonical(fs::absolute(file).parent_path());
  std::vector<ManifestSuite> suites;
  std::set<std::string> names;
  double cases = 0;
  for (const ManifestField& table : tables.entries()) {
    if (table.kind != ManifestField::Kind::table) table.refuse("belongs under a [suite.NAME]");
    claim_name(table, table.key, names);
    suites.push_back(read_suite(table, folder, cases));
  }
  return suites;
}

Command benchmark_command(const ManifestBenchmark& benchmark, const Params& params,
                          Settings placeholders) {
  for (const auto& [name, value] : params) placeholders.emplace(name, to_string(value));
  Command command{.argv = fill_command(benchmark.run, placeholders)};
  for (const auto& [name, value] : benchmark.env) {
    command.environment[name] = fill_placeholders(value, placeholders);
  }
  const fs::path source = fill_placeholders("{source}", placeholders);
  command.directory = source / fill_placeholders(benchmark.directory, placeholders);
  // So that the file can be looked at from any folder.
  if (command.argv.at(0).find('/') != std::string::npos) {
    command.argv[0] = (fs::path(command.directory) / command.argv[0]).string();
  }
  return command;
}

}  // namespace paceline
