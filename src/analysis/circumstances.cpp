#include "analysis/circumstances.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

namespace paceline {
namespace {

// In whole GiB, since the kernel reserves a little more or less at each boot.
std::string rounded_memory(std::int64_t bytes) {
  return fmt::format("{:.0f} GiB", static_cast<double>(bytes) / 0x1p30);
}

Settings machine_facts(const Provenance& about, const std::string& name) {
  const auto found = about.machines.find(name);
  if (found == about.machines.end()) return {};
  const Machine& machine = found->second;
  return {{"hostname", machine.hostname},
          {"os", machine.os},
          {"architecture", machine.architecture},
          {"cpu", machine.cpu},
          {"cores", machine.cores > 0 ? std::to_string(machine.cores) : ""},
          {"memory", machine.memory_bytes > 0 ? rounded_memory(machine.memory_bytes) : ""}};
}

std::string quoted_setting(const Settings& settings, const std::string& key) {
  const auto found = settings.find(key);
  const bool is_known = found != settings.end() && !found->second.empty();
  return is_known ? fmt::format("\"{}\"", found->second) : "none";
}

void warn_of_changes(Strings& warnings, std::string_view what, const Settings& base,
                     const Settings& next) {
  Settings all = base;
  all.insert(next.begin(), next.end());
  Strings changes;
  for (const auto& [key, value] : all) {
    const std::string before = quoted_setting(base, key);
    const std::string after = quoted_setting(next, key);
    if (before != after) changes.push_back(fmt::format("{} {} against {}", key, before, after));
  }
  if (!changes.empty()) warnings.push_back(fmt::format("{}: {}", what, join(changes)));
}

// A fact that one side did not record is no difference.
void warn_of_other_machine(Strings& warnings, Settings base, Settings next) {
  std::erase_if(base,
                [&](const auto& fact) { return fact.second.empty() || next[fact.first].empty(); });
  std::erase_if(next, [&](const auto& fact) { return !base.contains(fact.first); });
  warn_of_changes(warnings, "the machines differ", base, next);
}

}  // namespace

Strings differing_circumstances(const Provenance& base, const Provenance& next,
                                const Matching& matching) {
  std::set<std::pair<std::string, std::string>> machines;
  std::set<std::pair<std::string, std::string>> devices;
  for (const MatchedCase& each : matching.cases) {
    if (each.base.empty() || each.next.empty()) continue;
    const Result& before = *each.base.front();
    const Result& after = *each.next.front();
    machines.emplace(before.machine, after.machine);
    if (!before.device.empty() && !after.device.empty())
      devices.emplace(before.device, after.device);
  }

  Strings warnings;
  warn_of_changes(warnings, "cases are matched across a difference", matching.base_settings,
                  matching.next_settings);
  for (const auto& [before, after] : machines) {
    warn_of_other_machine(warnings, machine_facts(base, before), machine_facts(next, after));
  }
  for (const auto& [before, after] : devices) {
    if (before == after) continue;
    warnings.push_back(fmt::format(R"(the devices differ: "{}" against "{}")", before, after));
  }
  warn_of_changes(warnings, "the toolchains differ", base.toolchain, next.toolchain);
  warn_of_changes(warnings, "the environments differ", base.environment, next.environment);
  if (base.seed != next.seed) {
    warnings.push_back(fmt::format("the seeds differ: {} against {}", base.seed, next.seed));
  }
  if (!base.complete) warnings.emplace_back("the base run is incomplete, so cases may seem added");
  if (!next.complete) warnings.emplace_back("the new run is incomplete, so cases may seem removed");
  return warnings;
}

}  // namespace paceline
