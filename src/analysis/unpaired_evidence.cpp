#include "analysis/unpaired_evidence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <cmath>
#include <set>
#include <span>
#include <utility>

#include "model/result.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

// Runs are compared by their best processes. Other work on a machine only ever adds time, and can
// double a whole run's median, while the least disturbed process stays within some percent.
struct ProcessCosts {
  std::vector<double> sorted;
  double best_sample = 0;

  double best() const { return sorted.front(); }
  double over_best(double share) const { return quantile(sorted, share) / best(); }
};

// Empty too if the counts do not account for the samples.
std::optional<ProcessCosts> process_costs(const Metric& metric, Better better, double factor) {
  ProcessCosts costs;
  std::span rest(metric.samples);
  for (const std::int64_t count : metric.processes) {
    if (count < 1 || count > std::ssize(rest)) return {};
    const double value = median(std::exchange(rest, rest.subspan(count)).first(count));
    if (!(value > 0)) return {};
    costs.sorted.push_back(as_cost(value * factor, better));
  }
  if (!rest.empty() || std::ssize(costs.sorted) < fewest_processes) return {};
  std::ranges::sort(costs.sorted);
  const auto [lowest, highest] = std::ranges::minmax(metric.samples);
  costs.best_sample = as_cost((better == Better::higher ? highest : lowest) * factor, better);
  return costs;
}

// That the best `leading` of both sides' processes are all among the first side's.
double chance_of_leading(std::size_t leading, std::size_t first, std::size_t second) {
  double chance = 1;
  for (std::size_t i = 0; i < leading; ++i)
    chance *= static_cast<double>(first - i) / static_cast<double>(first + second - i);
  return chance;
}

constexpr double slow_factor = 3;  // times the median

// Slow calls are spread over a run if half of this many parts of it have some.
constexpr std::size_t parts_of_a_run = 6;

struct SlowCount {
  double calls = 0;
  bool is_spread = false;
};

SlowCount count_slow_calls(const Metric& metric, Better better) {
  SlowCount count;
  std::set<std::size_t> parts;
  for (std::size_t i = 0; i < metric.samples.size(); ++i) {
    if (as_cost(metric.samples[i] / metric.value, better) < slow_factor) continue;
    ++count.calls;
    parts.insert(i * parts_of_a_run / metric.samples.size());
  }
  count.is_spread = 2 * parts.size() >= parts_of_a_run;
  return count;
}

constexpr double most_waiting = 2;
constexpr double most_slow_core = 2.5;   // a busy sibling hyperthread, and a lower clock
constexpr double least_slow_core = 1.1;  // a calm core's best readings differ by less

double value_of(const Repetitions& side, const std::string& name) {
  const auto metric = pooled_metric(side, name);
  return metric ? metric->value : no_value;
}

double best_reference_loop(const Repetitions& side) {
  double best = no_value;
  for (const Result* result : side) {
    if (result->reference_loop > 0) best = std::fmin(best, result->reference_loop);
  }
  return best;
}

// Of its time, on a core. All of it, unless the program tells otherwise.
double busy_share(const Repetitions& side) {
  const double cpu_time =
      std::fmin(value_of(side, "cpu_time"), value_of(side, "user") + value_of(side, "system"));
  return std::fmin(cpu_time / value_of(side, "time"), 1);
}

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

std::optional<double> best_process(const Metric& metric, Better better) {
  const auto costs = process_costs(metric, better, 1);
  return costs ? std::optional(as_cost(costs->best(), better)) : std::nullopt;
}

std::optional<ProcessComparison> compare_processes(const Metric& base, const Metric& next,
                                                   Better better, double factor) {
  const auto before = process_costs(base, better, factor);
  const auto after = process_costs(next, better, 1);
  if (!before || !after) return {};
  const double ratio = after->best() / before->best();
  const ProcessCosts& quick = ratio > 1 ? *before : *after;
  const ProcessCosts& slow = ratio > 1 ? *after : *before;
  const std::size_t count = quick.sorted.size();
  const std::size_t leading =
      std::ranges::lower_bound(quick.sorted, slow.best()) - quick.sorted.begin();
  const double change = slow.best() / quick.best();
  return ProcessComparison{
      .base = as_cost(before->best(), better),
      .next = as_cost(after->best(), better),
      .ratio = ratio,
      .low = ratio / before->over_best(0.25),
      .high = ratio * after->over_best(0.25),
      .median_ratio = median(after->sorted) / median(before->sorted),
      .disturbance = std::max(before->over_best(0.75), after->over_best(0.75)),
      .sure_change =
          quick.best_sample > 0 ? std::min(change, slow.best_sample / quick.best_sample) : change,
      .is_apart = leading == count,
      .chance = chance_of_leading(leading, count, slow.sorted.size()),
      .least_chance = chance_of_leading(count, count, slow.sorted.size())};
}

SlowCalls compare_slow_calls(const Metric& base, const Metric& next, Better better) {
  SlowCalls found{mean_call(base.samples, better), mean_call(next.samples, better)};
  const SlowCount before = count_slow_calls(base, better);
  const SlowCount after = count_slow_calls(next, better);
  if (before.calls + after.calls == 0) return found;
  found.excess = as_cost((found.next_mean / next.value) / (found.base_mean / base.value), better);
  if (!after.is_spread) return found;
  const auto samples = static_cast<double>(base.samples.size() + next.samples.size());
  const boost::math::binomial on_base_side(before.calls + after.calls,
                                           static_cast<double>(base.samples.size()) / samples);
  found.chance = cdf(on_base_side, before.calls);
  return found;
}

double waiting_factor(const Repetitions& quicker, const Repetitions& slower) {
  const auto time_over_cpu_time = [](const Repetitions& side) {
    return value_of(side, "time") / value_of(side, "cpu_time");
  };
  const double waiting = time_over_cpu_time(slower);
  const bool keeps_a_core_busy = time_over_cpu_time(quicker) < most_waiting;
  return keeps_a_core_busy && waiting > 1 ? std::min(waiting, most_waiting) : 1;
}

double slow_core_factor(const Repetitions& quicker, const Repetitions& slower) {
  const Result& first = *quicker.front();
  const Result& second = *slower.front();
  if (first.machine != second.machine || first.device != second.device) return 1;
  const double loops = best_reference_loop(slower) / best_reference_loop(quicker);
  const double factor = 1 + (loops - 1) * busy_share(quicker);
  return factor > least_slow_core ? std::min(factor, most_slow_core) : 1;
}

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
