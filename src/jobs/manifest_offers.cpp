#include "jobs/manifest_offers.hpp"

#include "build/project.hpp"
#include "drivers/recognise.hpp"
#include "jobs/program_offers.hpp"
#include "suite/parameters.hpp"
#include "suite/sweep.hpp"

namespace paceline {
namespace {

BuiltProject build_suite(const ManifestSuite& suite, Workshop& workshop) {
  const Request& request = workshop.request();
  Console& console = workshop.context().console();
  console.begin("building " + suite.name + (request.rev.empty() ? "" : " at " + request.rev));
  const ProjectSettings settings{.rev = request.rev,
                                 .cxx = request.build.cxx,
                                 .cxxflags = request.build.cxxflags,
                                 .cudaflags = request.build.cudaflags,
                                 .link = request.build.link,
                                 .cmake_defines = request.cmake_defines,
                                 .environment = request.environment,
                                 .no_rebuild = request.no_rebuild};
  const auto on_output = [&](const std::string& line) {
    double done = 0;  // Ninja's lines start with [done/total]
    double total = 0;
    if (line.starts_with('[') && line.find('/') < line.find(']')) {
      done = std::strtod(line.c_str() + 1, nullptr);
      total = std::strtod(line.c_str() + line.find('/') + 1, nullptr);
    }
    console.progress(done, total, line);
  };
  BuiltProject built = build_project(suite, settings, workshop.context().workdir(), on_output);
  console.clear();
  for (const std::string& warning : built.warnings) console.warn(warning);
  return built;
}

std::string driver_of_entry(const ManifestBenchmark& entry, const Command& command) {
  if (!entry.driver.empty()) return entry.driver;
  const fs::path file = fs::path(command.directory) / command.argv.at(0);
  return entry.metrics.empty() ? driver_of_executable(file) : command_driver;
}

void offer_entry(const Offer& pattern, const ManifestBenchmark& entry, const BuiltProject& built,
                 const Request& request, Offers& offers) {
  const BenchmarkInfo& swept =
      offers.swept_entries.emplace_back(BenchmarkInfo{.params = entry.params});
  ParamChoice choice{.params = parse_axes(request.params)};
  choice.params.insert(pattern.selector.params.begin(), pattern.selector.params.end());
  for (const Params& params : combinations(chosen_axes(swept, choice))) {
    const Command command = benchmark_command(entry, params, built.placeholders);
    Program program = program_for(driver_of_entry(entry, command), command, request);
    program.metrics = entry.metrics;
    Offer with_params = pattern;
    with_params.fixed_params = params;
    offer_program(program, with_params, request, offers);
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
  for (const ManifestSuite& suite : selected_suites(operand)) {
    const BuiltProject built = build_suite(suite, workshop);
    offers.revisions.push_back(built.revision);
    for (const ManifestBenchmark& entry : suite.benchmarks) {
      const std::string name = suite.name + "/" + entry.name;
      if (!built.error.empty()) {
        const CaseId id{name, {}, entry.driver.empty() ? command_driver : entry.driver};
        offers.failures.push_back(build_failure(id, built.error, built.log));
        continue;
      }
      const Offer pattern{.info = {.name = name},
                          .origin = operand.text,
                          .selector = operand.selector,
                          .margin = entry.margin};
      offer_entry(pattern, entry, built, workshop.request(), offers);
    }
  }
}

}  // namespace paceline
