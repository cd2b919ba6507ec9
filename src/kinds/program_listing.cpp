#include "kinds/program_listing.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "drivers/recognise.hpp"
#include "drivers/session.hpp"
#include "formats/description_json.hpp"
#include "formats/foreign.hpp"
#include "kinds/gbench/driver/names.hpp"
#include "model/error.hpp"
#include "projects/checkout.hpp"
#include "toolchains/backends.hpp"
#include "toolchains/sycl.hpp"

namespace paceline {
namespace {

void add_offer(Offer offer, const BenchmarkInfo& info, const Way& way, Offers& offers) {
  const std::string prefix = offer.info.name.empty() ? "" : offer.info.name + "/";
  offer.info = info;
  offer.info.name = prefix + info.name;
  if (offer.own_name.empty()) offer.own_name = info.name;
  offer.ways = {way};
  if (offer.selector.selects(offer.info.name)) offers.benchmarks.push_back(std::move(offer));
}

void offer_native(Program program, const Offer& pattern, const Workshop& workshop, Offers& offers) {
  const Description description =
      description_from_json(workshop.ask(Query::Kind::description, program));
  const Backend* backend = find_backend(description.backend);
  program.slow_start = backend != nullptr && backend->has_device();
  for (const BenchmarkInfo& info : description.benchmarks) {
    if (!info.backends.empty() && std::ranges::count(info.backends, description.backend) == 0)
      continue;
    add_offer(pattern, info, {{description.backend, description.variant}, program}, offers);
  }
}

void offer_gbench(Program program, const Offer& pattern, const Workshop& workshop, Offers& offers) {
  const Strings names = workshop.ask(Query::Kind::gbench_cases, program);
  if (names.empty()) throw CaseEnded(Status::failed, "the program lists no benchmark");
  program.listed_cases = std::ssize(names);
  for (const std::string& own_name : names) {
    const GbenchName name = GbenchName::of(own_name);
    Offer offer = pattern;
    offer.own_name = own_name;
    if (name.twin > 1) offer.fixed_params[occurrence_param] = name.twin;
    add_offer(std::move(offer), {.name = name.text}, {{gbench_driver, portable_variant}, program},
              offers);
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
    if (program.driver == native_driver) {
      offer_native(program, pattern, workshop, offers);
    } else if (program.driver == gbench_driver) {
      offer_gbench(program, pattern, workshop, offers);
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
