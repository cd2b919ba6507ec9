#include "kinds/program_listing.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "drivers/driver.hpp"
#include "drivers/recognise.hpp"
#include "drivers/session.hpp"
#include "formats/description_json.hpp"
#include "formats/foreign.hpp"
#include "model/error.hpp"
#include "projects/checkout.hpp"
#include "toolchains/backends.hpp"
#include "toolchains/sycl.hpp"

namespace paceline {
namespace {

void offer_described_program(Program program, const Offer& pattern, const Workshop& workshop,
                             Offers& offers) {
  const Description description =
      description_from_json(workshop.ask(Query::Kind::description, program));
  const Backend* backend = find_backend(description.backend);
  program.slow_start = backend != nullptr && backend->has_device();
  program.listed_cases = std::ssize(description.benchmarks);
  for (const BenchmarkInfo& info : description.benchmarks) {
    if (!info.backends.empty() && std::ranges::count(info.backends, description.backend) == 0)
      continue;
    Offer offer = pattern;
    offer.info = info;
    if (!pattern.info.name.empty()) offer.info.name = pattern.info.name + "/" + info.name;
    offer.own_name = info.own_name;
    offer.fixed_params.insert(info.fixed_params.begin(), info.fixed_params.end());
    offer.ways = {{{description.backend, description.variant}, program}};
    if (offer.selector.selects(offer.info.name)) offers.benchmarks.push_back(std::move(offer));
  }
}

Strings command_words(const std::string& line, const Request& request) {
  if (request.no_shell) return shell_words(line);
  if (request.program_arguments.empty()) return {"sh", "-c", line};
  return {"sh", "-c", line + " \"$@\"", "sh"};
}

}  // namespace

Program program_for(const std::string& driver, Command command, const Request& request) {
  // A native program finds its SYCL libraries by itself. On another back end, their folder would
  // replace the system's OpenMP and OpenCL.
  if (driver != native_driver) command.environment.merge(sycl_environment(request.build));
  for (const auto& [name, value] : request.environment) command.environment[name] = value;
  for (const auto& [name, value] : ur_adapter_environment(request.build)) {
    command.environment[name] = value;  // last, since the run's record names this adapter
  }
  if (command.directory.empty()) command.directory = request.directory;
  return {.driver = driver,
          .command = driver == native_driver ? command : command.with(request.program_arguments),
          .device = request.device,
          .shares_gpu = request.shared_gpu,
          .prepare = request.prepare,
          .warmup = request.warmup};
}

void offer_program(const Program& program, const Offer& pattern, const Workshop& workshop,
                   Offers& offers) {
  const std::string name = pattern.info.name.empty() ? pattern.origin : pattern.info.name;
  try {
    if (driver_of(program).holds_benchmarks()) {
      offer_described_program(program, pattern, workshop, offers);
    } else {
      Offer& offer = offers.benchmarks.emplace_back(pattern);
      offer.info.name = name;
      offer.ways = {{{command_driver, portable_variant}, program}};
    }
  } catch (const CaseEnded& ended) {
    offers.failures.push_back({.id = {name, pattern.fixed_params, program.driver},
                               .status = ended.status,
                               .message = ended.what(),
                               .command = program.command.line()});
  }
}

void offer_executable_or_command(const Operand& operand, Workshop& workshop, Offers& offers) {
  const Request& request = workshop.request();
  const auto at_revision = [&](const fs::path& path) {
    return is_working_tree(request.rev)
               ? path
               : path_at_revision(path, request.rev, workshop.context().workdir());
  };
  Command command;
  if (!is_working_tree(request.rev)) command.directory = at_revision(fs::current_path());
  std::string driver = command_driver;
  if (operand.kind == Operand::Kind::command) {
    command.argv = command_words(operand.text, request);
  } else {
    command.argv = {at_revision(operand.path)};
    driver = request.driver.empty() ? driver_of_executable(command.argv[0]) : request.driver;
  }
  offer_program(program_for(driver, command, request), {.origin = operand.text}, workshop, offers);
}

}  // namespace paceline
