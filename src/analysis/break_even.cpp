#include "analysis/break_even.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "stats/summary.hpp"

namespace paceline {
namespace {

using Cases = std::vector<const Result*>;
using CasesBySize = std::map<std::int64_t, const Result*>;

// A parameter that does not double the CPU's time, such as a block length, is no size.
constexpr double least_growth = 2;

bool runs_on_host(const Result& result) {
  return result.id.backend == "serial" || result.id.backend == "omp";
}

bool runs_on_device(const Result& result) {
  const std::string& backend = result.id.backend;
  return backend == "omp-target" || backend == "opencl" || backend == "cuda" || backend == "sycl";
}

bool has_trusted_time(const Result& result) {
  return result.status == Status::ok && result.flags.empty() && !result.metrics.empty() &&
         result.metrics.front().unit == "s" && result.metrics.front().value > 0;
}

double median_seconds(const Result* result) {
  return result->metrics.front().value;
}

double quartile_seconds(const Metric& time, double share) {
  return time.samples.empty() ? time.value : quantile(time.samples, share);
}

// The whole-number parameter with the most values, and those that always equal it.
Strings swept_params(const Cases& cases) {
  std::map<std::string, std::vector<std::int64_t>> values;
  for (const Result* result : cases) {
    for (const auto& [name, value] : result->id.params) {
      const auto* whole = std::get_if<std::int64_t>(&value);
      if (whole && name != threads_param) values[name].push_back(*whole);
    }
  }
  std::erase_if(values, [&](const auto& param) { return param.second.size() != cases.size(); });
  const auto widest = std::ranges::max_element(values, {}, [](const auto& param) {
    return std::set(param.second.begin(), param.second.end()).size();
  });
  Strings names;
  for (const auto& [name, each] : values) {
    if (each == widest->second) names.push_back(name);
  }
  return names;
}

// Cases that differ only in size, back end, variant and threads.
struct Sweep {
  CasesBySize fastest_on_host;
  std::map<std::string, CasesBySize> devices;  // by column
};

std::map<Params, Sweep> arrange_sweeps(const Cases& cases, const Strings& swept) {
  std::map<Params, Sweep> sweeps;
  for (const Result* result : cases) {
    Params rest = result->id.params;
    const auto size = std::get<std::int64_t>(rest.at(swept.front()));
    for (const std::string& name : swept) rest.erase(name);
    rest.erase(threads_param);
    Sweep& sweep = sweeps[rest];
    CasesBySize& side =
        runs_on_host(*result) ? sweep.fastest_on_host : sweep.devices[result->id.column()];
    const Result*& fastest = side[size];
    if (!fastest || median_seconds(result) < median_seconds(fastest)) fastest = result;
  }
  return sweeps;
}

struct Race {
  std::int64_t size;
  const Result* host;
  const Result* device;
};

std::vector<Race> races_between(const CasesBySize& hosts, const CasesBySize& devices) {
  std::vector<Race> races;
  for (const auto& [size, device] : devices) {
    if (hosts.contains(size)) races.push_back({size, hosts.at(size), device});
  }
  return races;
}

bool has_transfer_times(const Race& race) {
  return race.device->metric("upload") != nullptr || race.device->metric("download") != nullptr;
}

// A case that is timed with its transfers has the rest as a metric of its own.
double device_seconds(const Result& device, bool with_transfers) {
  const Metric* kernel = device.metric("kernel");
  double seconds = quartile_seconds(kernel ? *kernel : device.metrics.front(), 0.75);
  for (const char* name : {"upload", "download"}) {
    const Metric* transfer = device.metric(name);
    if (with_transfers && transfer) seconds += transfer->value;
  }
  return seconds;
}

Crossing find_crossing(const std::vector<Race>& races, bool with_transfers) {
  Crossing crossing;
  for (const Race& race : races) {
    const double rival_seconds = quartile_seconds(race.host->metrics.front(), 0.25);
    if (device_seconds(*race.device, with_transfers) < rival_seconds) {
      if (!crossing.from) crossing.from = race.size;
    } else {
      crossing = {.not_at = race.size};
    }
  }
  return crossing;
}

void add_break_evens(const Cases& cases, std::vector<BreakEven>& found) {
  const Strings swept = swept_params(cases);
  if (swept.empty()) return;
  for (const auto& [rest, sweep] : arrange_sweeps(cases, swept)) {
    for (const auto& [column, devices] : sweep.devices) {
      const std::vector<Race> races = races_between(sweep.fastest_on_host, devices);
      if (races.empty()) continue;
      const double growth = median_seconds(races.back().host) / median_seconds(races.front().host);
      if (growth < least_growth) continue;

      const Result& example = *races.front().device;
      BreakEven& each = found.emplace_back(example.id, example.machine, swept,
                                           find_crossing(races, false), std::nullopt);
      each.id.params = rest;
      if (std::ranges::all_of(races, has_transfer_times)) {
        each.with_transfers = find_crossing(races, true);
      }
    }
  }
}

}  // namespace

std::vector<BreakEven> find_break_evens(const Run& run) {
  std::map<std::pair<std::string_view, std::string_view>, Cases> benchmarks;
  for (const Result& result : run.results) {
    if (!has_trusted_time(result) || (!runs_on_host(result) && !runs_on_device(result))) continue;
    benchmarks[{result.id.benchmark, result.machine}].push_back(&result);
  }
  std::vector<BreakEven> found;
  for (const auto& [name, cases] : benchmarks) add_break_evens(cases, found);
  return found;
}

}  // namespace paceline
