#include "kinds/manifest/listing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "drivers/driver.hpp"
#include "drivers/session.hpp"
#include "kinds/manifest/suite_build.hpp"
#include "kinds/program_listing.hpp"
#include "process/machine_lock.hpp"
#include "projects/project_folder.hpp"
#include "suite/sweep.hpp"

namespace paceline {
namespace {

// The option that the entry has a placeholder for, but no value; empty if there is none.
std::string missing_option(const ManifestSuite& suite, const ManifestBenchmark& entry,
                           const Settings& given) {
  for (const char* name : {"sycl", "ur"}) {
    const auto is_in = [&](const ManifestProject& project) {
      return build_mentions(project, name) ||
             mentions_placeholder({.environment = project.env}, name);
    };
    if (given.contains(name)) continue;
    if (is_in(suite) || std::ranges::any_of(suite.components, is_in) || run_mentions(entry, name)) {
      return name;
    }
  }
  return "";
}

CaseId id_of_entry(const ManifestSuite& suite, const ManifestBenchmark& entry) {
  return {suite.name + "/" + entry.name, {}, entry.driver.empty() ? command_driver : entry.driver};
}

// They fail if they were asked for by name, and are left out otherwise.
void drop_entries_without_options(ManifestSuite& suite, const Operand& operand,
                                  const Settings& given, Listing& listing) {
  std::erase_if(suite.benchmarks, [&](const ManifestBenchmark& entry) {
    const std::string option = missing_option(suite, entry, given);
    if (option.empty()) return false;
    const std::string cause = fmt::format("it uses {{{0}}}; add --{0} DIR", option);
    const CaseId id = id_of_entry(suite, entry);
    const Status status = operand.selector.name.empty() ? Status::skipped : Status::failed;
    listing.failures.push_back({.id = id, .status = status, .message = cause});
    return true;
  });
}

Program program_of_entry(const ManifestBenchmark& entry, const Params& params,
                         const BuiltProject& built, const Request& request) {
  const Command command = benchmark_command(entry, params, built.placeholders);
  std::string driver = entry.driver;
  if (driver.empty()) {
    const fs::path file = fs::path(command.directory) / command.argv.at(0);
    driver = entry.reading == OutputReading() ? driver_of_executable(file) : command_driver;
  }
  Program program = program_for(driver, command, request);
  program.command.environment = layer_environment(
      layer_environment(built.environment, command.environment), request.environment);
  program.reading = benchmark_reading(entry, params, built.placeholders);
  return program;
}

// A case for each result that the program reports in its format. Unless the manifest names them,
// it runs in full to show them.
void list_reported(const Program& program, const Strings& names, const Benchmark& pattern,
                   BuildContext& context, Listing& listing) {
  Description description{.backend = command_driver};
  for (const std::string& name : names)
    description.benchmarks.push_back({.name = name, .own_name = name});
  try {
    if (names.empty()) {
      const Descriptor machine_lock = context.lock_machine();
      context.console().begin("listing the results of " + pattern.info.name);
      Program asked = program;
      asked.command.environment[held_lock_variable] = machine_lock_file();
      description = context.describe(asked);
      context.console().clear();
    }
  } catch (const CaseEnded& ended) {
    listing.failures.push_back(listing_failure(program, pattern, ended));
  }
  list_described(description, program, pattern, listing);
}

void list_entry(const Benchmark& pattern, const ManifestBenchmark& entry, const BuiltProject& built,
                BuildContext& context, Listing& listing) {
  const Request& request = context.request();
  const BenchmarkInfo& swept = listing.sweeps.emplace_back(BenchmarkInfo{.params = entry.params});
  ParamChoice choice{.params = parse_axes(request.params)};
  choice.params.insert(pattern.selector.params.begin(), pattern.selector.params.end());
  const std::vector<Params> sweep = combinations(chosen_axes(swept, choice));
  ListingWatch& watch = context.command().listing();
  const double listed_before = watch.spent();
  double done = 0;
  for (const Params& params : sweep) {
    const Program program = program_of_entry(entry, params, built, request);
    Benchmark with_params = pattern;
    with_params.info.fixed_params = params;
    if (entry.reading.format.empty()) {
      list_program(program, with_params, context, listing);
    } else {
      list_reported(program, entry.results, with_params, context, listing);
    }
    const double each = (watch.spent() - listed_before) / ++done;
    watch.expect(request.budget, each * (static_cast<double>(sweep.size()) - done));
  }
}

}  // namespace

bool reaches_entry(const Selector& selector, const std::string& entry) {
  return selector.selects(entry) || selector.name.starts_with(lower_case(entry) + "/");
}

std::vector<ManifestSuite> selected_suites(const Operand& operand) {
  std::vector<ManifestSuite> suites = read_manifest(operand.path);
  for (ManifestSuite& suite : suites) {
    std::erase_if(suite.benchmarks, [&](const ManifestBenchmark& entry) {
      return !reaches_entry(operand.selector, suite.name + "/" + entry.name);
    });
  }
  std::erase_if(suites, [](const ManifestSuite& suite) { return suite.benchmarks.empty(); });
  return suites;
}

void list_manifest(const Operand& operand, BuildContext& context, Listing& listing) {
  const ProjectSettings settings = project_settings_of(context);
  for (ManifestSuite& suite : selected_suites(operand)) {
    drop_entries_without_options(suite, operand, settings.given, listing);
    if (suite.benchmarks.empty()) continue;
    const BuiltProject built = build_suite(suite, settings, context);
    listing.revisions[suite.name] = built.revision;
    listing.use_locks.insert(listing.use_locks.end(), built.use_locks.begin(),
                             built.use_locks.end());
    listing.reached_settings.insert(built.reached.begin(), built.reached.end());
    if (suite.cmake) listing.reached_settings.insert("cmake.NAME");
    if (!suite.git.empty() && built.error.empty()) {
      listing.fetched_revisions["source." + suite.name] = built.revision;
      const std::string rev = git_revision_of(suite, settings.rev);
      if (!rev.starts_with(built.revision)) {
        context.console().note(fmt::format("{}: {} is {}", suite.name, rev, built.revision));
      }
    }
    for (const ManifestBenchmark& entry : suite.benchmarks) {
      const CaseId id = id_of_entry(suite, entry);
      if (!built.error.empty()) {
        listing.failures.push_back(build_failure(id, built.error, built.log));
        continue;
      }
      const Benchmark pattern{.kind = operand.kind,
                              .info = {.name = id.benchmark},
                              .origin = operand.text,
                              .selector = operand.selector,
                              .margin = entry.margin,
                              .is_required = !operand.selector.name.empty()};
      list_entry(pattern, entry, built, context, listing);
    }
  }
}

}  // namespace paceline
