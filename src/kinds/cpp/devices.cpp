#include "kinds/cpp/devices.hpp"

#include <fmt/format.h>

#include <future>
#include <nlohmann/json.hpp>

#include "drivers/session.hpp"
#include "kinds/program_listing.hpp"

namespace paceline {
namespace {

bool has_any_device(Program program, const BuildContext& context) {
  program.device.clear();
  try {
    context.find_device(program);
    return true;
  } catch (const CaseEnded&) {
    return false;
  }
}

BackendState ask_for_device(const Backend& backend, const BuiltProgram& probe,
                            const BuildContext& context) {
  if (probe.executable.empty()) {
    return {fmt::format("it does not build: {} (see {})", split(probe.error, '\n').front(),
                        probe.log.string())};
  }
  Program program = program_for(native_driver, {{probe.executable}}, context.request());
  program.slow_start = true;
  try {
    return {.device = context.find_device(program)};
  } catch (const CaseEnded& ended) {
    const bool is_misnamed = !program.device.empty() && has_any_device(program, context);
    return {is_misnamed ? ended.what()
                        : fmt::format("{}; {}", ended.what(), backend.device_advice)};
  }
}

}  // namespace

std::map<std::string, BackendState> find_backends(const std::set<std::string>& names,
                                                  BuildContext& context, bool need_device) {
  std::map<std::string, BackendState> states;
  std::vector<Recipe> probes;
  for (const std::string& name : names) {
    const Backend& backend = *find_backend(name);
    Unavailable& unavailable = states[name].unavailable =
        check_toolchain(backend, context.toolchain());
    if (unavailable || !need_device || !backend.has_device()) continue;
    if (may_have_device(backend, context.toolchain())) {
      probes.push_back({.column = {name, portable_variant}});
    } else {
      unavailable = fmt::format("there is no device; {}", backend.device_advice);
    }
  }

  const std::vector<BuiltProgram> built = context.build(probes);
  std::vector<std::future<BackendState>> answers;  // each takes a driver's start-up
  answers.reserve(probes.size());
  for (std::size_t i = 0; i < probes.size(); ++i) {
    answers.push_back(std::async(std::launch::async, [&, i] {
      return ask_for_device(*find_backend(probes[i].column.backend), built[i], context);
    }));
  }
  for (std::size_t i = 0; i < probes.size(); ++i)
    states[probes[i].column.backend] = answers[i].get();
  return states;
}

}  // namespace paceline
