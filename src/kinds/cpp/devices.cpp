#include "kinds/cpp/devices.hpp"

#include <fmt/format.h>

#include <future>
#include <nlohmann/json.hpp>

#include "drivers/session.hpp"
#include "kinds/program_listing.hpp"

namespace paceline {
namespace {

BackendState ask_for_device(const Backend& backend, const BuiltProgram& probe,
                            const Workshop& workshop) {
  if (probe.executable.empty()) {
    return {fmt::format("it does not build: {} (see {})", split(probe.error, '\n').front(),
                        probe.log.string())};
  }
  try {
    constexpr double driver_start_seconds = 60;
    Program program = program_for(native_driver, {{probe.executable}}, workshop.request());
    program.slow_start = true;
    const Json reply = workshop.ask(Query::Kind::device, program, driver_start_seconds);
    return {.device = reply};
  } catch (const CaseEnded& ended) {
    const std::string cause = ended.what();
    const bool has_devices = cause.find("--device") != std::string::npos;
    return {has_devices ? cause : cause + "; " + backend.device_advice};
  }
}

}  // namespace

std::map<std::string, BackendState> find_backends(const std::set<std::string>& names,
                                                  Workshop& workshop, bool need_device) {
  std::map<std::string, BackendState> states;
  std::vector<Recipe> probes;
  for (const std::string& name : names) {
    const Backend& backend = *find_backend(name);
    Unavailable& lack = states[name].lack = check_toolchain(backend, workshop.toolchain());
    if (lack || !need_device || !backend.has_device()) continue;
    if (may_have_device(backend, workshop.toolchain())) {
      probes.push_back({.column = {name, portable_variant}});
    } else {
      lack = fmt::format("there is no device; {}", backend.device_advice);
    }
  }

  const std::vector<BuiltProgram> built = workshop.build(probes);
  std::vector<std::future<BackendState>> answers;  // each takes a driver's start-up
  answers.reserve(probes.size());
  for (std::size_t i = 0; i < probes.size(); ++i) {
    answers.push_back(std::async(std::launch::async, [&, i] {
      return ask_for_device(*find_backend(probes[i].column.backend), built[i], workshop);
    }));
  }
  for (std::size_t i = 0; i < probes.size(); ++i)
    states[probes[i].column.backend] = answers[i].get();
  return states;
}

}  // namespace paceline
