// A [[suite.NAME.benchmark]] table, and the command that it stands for.
#include <algorithm>

#include "drivers/driver.hpp"
#include "import/program_output.hpp"
#include "suite/manifest_tables.hpp"

namespace paceline {
namespace {

std::string read_driver(const ManifestField& field) {
  std::string driver = lower_case(trim(field.string()));
  if (!driver.empty() && std::ranges::count(driver_choices(), driver) == 0) {
    field.refuse(
        fmt::format("unknown driver \"{}\"; there are {}", driver, join(driver_choices())));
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

Axes read_params(const ManifestField& table, const Settings& reserved) {
  Axes axes;
  for (const ManifestField& entry : table.entries()) {
    // A benchmark of compilers may well call a parameter cc. It then hides the placeholder.
    const bool may_hide = entry.key == "cc" || entry.key == "cflags";
    if (entry.key.empty() || (reserved.contains(entry.key) && !may_hide)) {
      entry.refuse(fmt::format("a parameter cannot be called \"{}\"; rename it", entry.key));
    }
    axes[entry.key] = read_axis(entry);
    table.locating_errors([&] { check_case_count(count_combinations(axes)); });
  }
  return axes;
}

std::string read_format_name(const ManifestField& field) {
  std::string format = lower_case(trim(field.string()));
  const Strings names = output_format_names();
  if (std::ranges::count(names, format) == 0) {
    field.refuse(fmt::format("unknown format \"{}\"; there are {}", format, join(names)));
  }
  return format;
}

void read_check(const ManifestField& table, const Settings& known, OutputReading& reading) {
  const char* forms = R"({ pattern = 'PASSED' } or { command = "cmp got.txt expected.txt" })";
  if (table.kind != ManifestField::Kind::table || table.children.empty()) {
    table.refuse(fmt::format("must be {}", forms));
  }
  table.allow_keys({"pattern", "command"});
  if (const auto* pattern = table.find("pattern")) {
    reading.check_pattern = read_check_pattern(*pattern);
  }
  if (const auto* command = table.find("command")) {
    reading.check_command = read_command(*command, known);
  }
}

OutputReading read_output_keys(const ManifestField& table, const Settings& known) {
  OutputReading reading;
  if (const auto* metrics = table.find("metrics")) reading.metrics = read_metric_patterns(*metrics);
  if (const auto* format = table.find("format")) {
    if (!reading.metrics.empty()) format->refuse("a format has its own metrics; drop one of them");
    reading.format = read_format_name(*format);
  }
  if (const auto* file = table.find("file")) {
    if (reading.metrics.empty() && reading.format.empty()) {
      file->refuse("nothing says how to read it; add format or metrics");
    }
    reading.file = read_template(*file, known);
  }
  if (const auto* check = table.find("check")) read_check(*check, known, reading);
  return reading;
}

Strings read_result_names(const ManifestField& field, const OutputReading& reading) {
  if (reading.format.empty()) field.refuse("only a format has named results; add format");
  Strings results;
  std::set<std::string> taken;
  for (const ManifestField& name : field.one_or_many()) {
    claim_name(name, results.emplace_back(name.string()), taken);
  }
  return results;
}

void refuse_keys_of_commands(const ManifestField& table) {
  for (const char* key : {"metrics", "format", "check"}) {
    if (const auto* field = table.find(key)) {
      field->refuse(R"(this is for driver = "command"; other drivers report their own results)");
    }
  }
}

}  // namespace

ManifestBenchmark read_benchmark_table(const ManifestField& table, Settings known,
                                       std::set<std::string>& names) {
  table.allow_keys({"name", "driver", "run", "env", "directory", "params", "margin", "metrics",
                    "format", "results", "file", "check"});
  ManifestBenchmark benchmark;
  const ManifestField& name = table.require("name", R"(name = "NAME")");
  benchmark.name = name.string();
  claim_name(name, benchmark.name, names);
  if (const auto* driver = table.find("driver")) benchmark.driver = read_driver(*driver);
  if (!benchmark.driver.empty() && benchmark.driver != "command") refuse_keys_of_commands(table);
  if (const auto* params = table.find("params")) benchmark.params = read_params(*params, known);
  if (const auto* margin = table.find("margin")) benchmark.margin = read_margin(*margin);

  for (const auto& [param, values] : benchmark.params) known[param] = "";
  benchmark.reading = read_output_keys(table, known);
  if (const auto* results = table.find("results")) {
    benchmark.results = read_result_names(*results, benchmark.reading);
  }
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

bool run_mentions(const ManifestBenchmark& benchmark, const std::string& placeholder) {
  const Command whole{benchmark.run, benchmark.env, benchmark.directory};
  return mentions_placeholder(
      whole.with(benchmark.reading.check_command).with({benchmark.reading.file}), placeholder);
}

Command benchmark_command(const ManifestBenchmark& benchmark, const Params& params,
                          Settings placeholders) {
  for (const auto& [name, value] : params) placeholders[name] = to_string(value);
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

OutputReading benchmark_reading(const ManifestBenchmark& benchmark, const Params& params,
                                Settings placeholders) {
  for (const auto& [name, value] : params) placeholders[name] = to_string(value);
  OutputReading reading = benchmark.reading;
  reading.file = fill_placeholders(reading.file, placeholders);
  reading.check_command = fill_command(reading.check_command, placeholders);
  return reading;
}

}  // namespace paceline
