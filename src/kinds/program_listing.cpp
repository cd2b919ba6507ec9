#include "kinds/program_listing.hpp"

#include <algorithm>
#include "drivers/driver.hpp"
#include "projects/checkout.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {
namespace {

std::string name_of(const Benchmark& pattern) {
  return pattern.info.name.empty() ? pattern.origin : pattern.info.name;
}

}  // namespace

Program program_for(const std::string& driver, Command command, const Request& request) {
  const bool uses_harness = find_driver(driver)->uses_harness;
  // A native program finds its SYCL libraries by itself. On another back end, their folder would
  // replace the system's OpenMP and OpenCL.
  if (!uses_harness) command.environment.merge(sycl_environment(request.build));
  for (const auto& [name, value] : request.environment) command.environment[name] = value;
  for (const auto& [name, value] : ur_adapter_environment(request.build)) {
    command.environment[name] = value;  // last, since the run's record names this adapter
  }
  if (command.directory.empty()) command.directory = request.directory;
  return {.driver = driver,
          .command = uses_harness ? command : command.with(request.program_arguments),
          .device = request.device,
          .shares_gpu = request.shared_gpu,
          .prepare = request.prepare,
          .warmup = request.warmup};
}

fs::path at_revision(const fs::path& path, BuildContext& context) {
  const std::string& rev = context.request().rev;
  return is_working_tree(rev) ? path : path_at_revision(path, rev, context.workdir());
}

void list_program(const Program& program, const Benchmark& pattern, BuildContext& context,
                  Listing& listing) {
  if (driver_of(program).runs_any_command) {
    Benchmark& benchmark = listing.benchmarks.emplace_back(pattern);
    benchmark.info.name = name_of(pattern);
    benchmark.file = program.command.argv.front();
    benchmark.implementations = {{{program.driver, portable_variant}, program}};
    return;
  }
  try {
    list_described(context.describe(program), program, pattern, listing);
  } catch (const CaseEnded& ended) {
    listing.failures.push_back(listing_failure(program, pattern, ended));
  }
}

void list_described(const Description& description, Program program, const Benchmark& pattern,
                    Listing& listing) {
  const std::string& backend = description.backend;
  program.slow_start = backend_is(backend, &Backend::has_device);
  program.listed_cases = std::ssize(description.benchmarks);
  for (const BenchmarkInfo& info : description.benchmarks) {
    if (!info.backends.empty() && std::ranges::count(info.backends, backend) == 0) continue;
    Benchmark benchmark = pattern;
    benchmark.info = info;
    const bool has_both_names = !pattern.info.name.empty() && !info.name.empty();
    benchmark.info.name = pattern.info.name + (has_both_names ? "/" : "") + info.name;
    benchmark.info.fixed_params.insert(pattern.info.fixed_params.begin(),
                                       pattern.info.fixed_params.end());
    benchmark.file = program.command.argv.front();
    benchmark.implementations = {{.column = {backend, description.variant},
                                  .program = program,
                                  .has_threads = backend_is(backend, &Backend::has_threads)}};
    if (benchmark.selector.selects(benchmark.info.name))
      listing.benchmarks.push_back(std::move(benchmark));
  }
}

Result listing_failure(const Program& program, const Benchmark& pattern, const CaseEnded& ended) {
  return {.id = {name_of(pattern), pattern.info.fixed_params, program.driver},
          .status = ended.status,
          .message = ended.what(),
          .command = program.command.line()};
}

}  // namespace paceline
