#include "kinds/manifest/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "drivers/recognise.hpp"
#include "drivers/session.hpp"
#include "kinds/manifest/suite_build.hpp"
#include "kinds/program_listing.hpp"
#include "process/machine_lock.hpp"
#include "projects/project_folder.hpp"
#include "suite/parameters.hpp"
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
                                  const Settings& given, Offers& offers) {
  std::erase_if(suite.benchmarks, [&](const ManifestBenchmark& entry) {
    const std::string option = missing_option(suite, entry, given);
    if (option.empty()) return false;
    const std::string cause = fmt::format("it uses {{{0}}}; add --{0} DIR", option);
    const CaseId id = id_of_entry(suite, entry);
    const Status status = operand.selector.name.empty() ? Status::skipped : Status::failed;
    offers.failures.push_back({.id = id, .status = status, .message = cause});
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

// A case for each result that the program reports in its format.
void offer_reported(const Program& program, Strings names, const Offer& pattern, Workshop& workshop,
                    Offers& offers) {
  try {
    if (names.empty()) {
      Console& console = workshop.context().console();
      const Descriptor machine_lock =
          lock_for_building(workshop.request(), console);  // it runs in full
      console.begin("listing the results of " + pattern.info.name);
      Program asked = program;
      asked.command.environment[held_lock_variable] = machine_lock_file();
      const Json reply = workshop.ask(Query::Kind::description, asked);
      for (const Json& each : reply.at("benchmarks")) names.push_back(each.at("name"));
      console.clear();
    }
  } catch (const CaseEnded& ended) {
    offers.failures.push_back({.id = {pattern.info.name, pattern.fixed_params, command_driver},
                               .status = ended.status,
                               .message = ended.what(),
                               .command = program.command.line()});
  }
  for (const std::string& name : names) {
    Offer offer = pattern;
    if (!name.empty()) offer.info.name += "/" + name;
    offer.own_name = name;
    offer.ways = {{{command_driver, portable_variant}, program}};
    if (offer.selector.selects(offer.info.name)) offers.benchmarks.push_back(std::move(offer));
  }
}

void offer_entry(const Offer& pattern, const ManifestBenchmark& entry, const BuiltProject& built,
                 Workshop& workshop, Offers& offers) {
  const Request& request = workshop.request();
  const BenchmarkInfo& swept =
      offers.swept_entries.emplace_back(BenchmarkInfo{.params = entry.params});
  ParamChoice choice{.params = parse_axes(request.params)};
  choice.params.insert(pattern.selector.params.begin(), pattern.selector.params.end());
  const std::vector<Params> sweep = combinations(chosen_axes(swept, choice));
  ListingWatch& listing = workshop.context().listing();
  const double listed_before = listing.spent();
  double done = 0;
  for (const Params& params : sweep) {
    const Program program = program_of_entry(entry, params, built, request);
    Offer with_params = pattern;
    with_params.fixed_params = params;
    if (entry.reading.format.empty()) {
      offer_program(program, with_params, workshop, offers);
    } else {
      offer_reported(program, entry.results, with_params, workshop, offers);
    }
    const double each = (listing.spent() - listed_before) / ++done;
    listing.expect(request.budget, each * (static_cast<double>(sweep.size()) - done));
  }
}

}  // namespace

std::vector<ManifestSuite> selected_suites(const Operand& operand) {
  std::vector<ManifestSuite> suites = read_manifest(operand.path);
  for (ManifestSuite& suite : suites) {
    std::erase_if(suite.benchmarks, [&](const ManifestBenchmark& entry) {
      const std::string name = suite.name + "/" + entry.name;
      return !operand.selector.selects(name) &&
             !operand.selector.name.starts_with(lower_case(name) + "/");
    });
  }
  std::erase_if(suites, [](const ManifestSuite& suite) { return suite.benchmarks.empty(); });
  return suites;
}

void offer_manifest(const Operand& operand, Workshop& workshop, Offers& offers) {
  const ProjectSettings settings = project_settings_of(workshop);
  for (ManifestSuite& suite : selected_suites(operand)) {
    drop_entries_without_options(suite, operand, settings.given, offers);
    if (suite.benchmarks.empty()) continue;
    const BuiltProject built = build_suite(suite, settings, workshop);
    offers.revisions[suite.name] = built.revision;
    offers.use_locks.insert(offers.use_locks.end(), built.use_locks.begin(), built.use_locks.end());
    offers.reached_settings.insert(built.reached.begin(), built.reached.end());
    if (suite.cmake) offers.reached_settings.insert("cmake.NAME");
    if (!suite.git.empty() && built.error.empty()) {
      offers.fetched_revisions["source." + suite.name] = built.revision;
      const std::string rev = git_revision_of(suite, settings.rev);
      if (!rev.starts_with(built.revision)) {
        workshop.context().console().note(
            fmt::format("{}: {} is {}", suite.name, rev, built.revision));
      }
    }
    for (const ManifestBenchmark& entry : suite.benchmarks) {
      const CaseId id = id_of_entry(suite, entry);
      if (!built.error.empty()) {
        offers.failures.push_back(build_failure(id, built.error, built.log));
        continue;
      }
      const Offer pattern{.info = {.name = id.benchmark},
                          .origin = operand.text,
                          .selector = operand.selector,
                          .margin = entry.margin,
                          .is_from_manifest = true};
      offer_entry(pattern, entry, built, workshop, offers);
    }
  }
}

}  // namespace paceline
