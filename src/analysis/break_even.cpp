#include "analysis/break_even.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "backends/backend.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

using Cases = std::vector<const Result*>;
using CasesBySize = std::map<std::int64_t, const Result*>;

// A parameter that does not double the CPU's time, such as a block length, is no size.
constexpr double least_growth = 2;

bool runs_on_host(const Result& result) {
  return backend_is(result.id.backend, std::not_fn(&Backend::has_device));
}

bool runs_on_device(const Result& result) {
  return backend_is(result.id.backend, &Backend::has_device);
}

bool has_time(const Result& result) {
  return result.main_metric() != nullptr && result.main_metric()->unit == "s" &&
         result.main_metric()->value > 0;
}

double median_seconds(const Result* result) {
  return result->metrics.front().value;
}

double quantile_seconds(const Metric& time, double share) {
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
  std::map<std::int64_t, Cases> flagged_on_host;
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
    if (result->has_doubtful_time()) {
      if (runs_on_host(*result)) sweep.flagged_on_host[size].push_back(result);
      continue;
    }
    CasesBySize& side =
        runs_on_host(*result) ? sweep.fastest_on_host : sweep.devices[result->id.column()];
    const Result*& fastest = side[size];
    if (!fastest || median_seconds(result) < median_seconds(fastest)) fastest = result;
  }
  return sweeps;
}

struct SizePoint {
  std::int64_t size;
  const Result* host;
  const Result* device;
  Cases flagged_hosts;
};

std::vector<SizePoint> size_points(const Sweep& sweep, const CasesBySize& devices) {
  std::vector<SizePoint> points;
  for (const auto& [size, device] : devices) {
    if (!sweep.fastest_on_host.contains(size)) continue;
    points.push_back({size, sweep.fastest_on_host.at(size), device});
    if (sweep.flagged_on_host.contains(size))
      points.back().flagged_hosts = sweep.flagged_on_host.at(size);
  }
  return points;
}

bool has_transfer_times(const SizePoint& point) {
  return point.device->metric("upload") != nullptr || point.device->metric("download") != nullptr;
}

// A case that is timed with its transfers has the rest as a metric of its own.
double device_seconds(const Result& device, bool with_transfers) {
  const Metric* kernel = device.metric("kernel");
  double seconds = quantile_seconds(kernel ? *kernel : device.metrics.front(), 0.75);
  for (const char* name : {"upload", "download"}) {
    const Metric* transfer = device.metric(name);
    if (with_transfers && transfer) seconds += transfer->value;
  }
  return seconds;
}

// A disturbed rival is no slower than its fastest sample, and might have won undisturbed.
bool beats_flagged_hosts(const SizePoint& point, double seconds) {
  return std::ranges::all_of(point.flagged_hosts, [&](const Result* host) {
    return seconds < quantile_seconds(host->metrics.front(), 0);
  });
}

Crossing find_crossing(const std::vector<SizePoint>& points, bool with_transfers) {
  Crossing crossing;
  for (const SizePoint& point : points) {
    const double seconds = device_seconds(*point.device, with_transfers);
    if (seconds >= quantile_seconds(point.host->metrics.front(), 0.25)) {
      crossing = {.not_at = point.size};
    } else if (!crossing.from && beats_flagged_hosts(point, seconds)) {
      crossing.from = point.size;
    }
  }
  return crossing;
}

void add_break_evens(const Cases& cases, std::vector<BreakEven>& found) {
  const Strings swept = swept_params(cases);
  if (swept.empty()) return;
  for (const auto& [rest, sweep] : arrange_sweeps(cases, swept)) {
    for (const auto& [column, devices] : sweep.devices) {
      const std::vector<SizePoint> points = size_points(sweep, devices);
      if (points.empty()) continue;
      const double growth =
          median_seconds(points.back().host) / median_seconds(points.front().host);
      const Crossing resident = find_crossing(points, false);
      if (growth < least_growth || resident == Crossing{}) continue;

      const Result& example = *points.front().device;
      BreakEven& each =
          found.emplace_back(example.id, example.machine, swept, resident, std::nullopt);
      each.id.params = rest;
      if (!std::ranges::all_of(points, has_transfer_times)) continue;
      const Crossing paid = find_crossing(points, true);
      if (paid != Crossing{}) each.with_transfers = paid;
    }
  }
}

}  // namespace

std::vector<BreakEven> find_break_evens(const Run& run) {
  std::map<std::pair<std::string_view, std::string_view>, Cases> benchmarks;
  for (const Result& result : run.results) {
    if (!has_time(result) || (!runs_on_host(result) && !runs_on_device(result))) continue;
    benchmarks[{result.id.benchmark, result.machine}].push_back(&result);
  }
  std::vector<BreakEven> found;
  for (const auto& [name, cases] : benchmarks) add_break_evens(cases, found);
  return found;
}

}  // namespace paceline
