#include "analysis/probe_readings.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

#include "backends/backend.hpp"
#include "model/description.hpp"

namespace paceline {
namespace {

std::optional<Reading> reading_of(const Result& result) {
  if (!result.main_metric()) return std::nullopt;
  const double seconds = result.metrics.front().value;
  if (!(seconds > 0)) return std::nullopt;
  const std::string& benchmark = result.id.benchmark;
  if (benchmark == "overhead/completion") {
    const bool is_single = param_text(result.id.params, "kernels") == "1";
    return Reading{Quantity::launch, is_single ? "single" : "batched", seconds, &result};
  }
  if (result.verified != true) return std::nullopt;
  const double bytes = result.bytes.value_or(0) / seconds;
  const double flops = result.flops.value_or(0) / seconds;
  if (benchmark == "probe/bandwidth")
    return Reading{Quantity::bandwidth, param_text(result.id.params, "level"), bytes, &result};
  if (benchmark == "probe/latency")
    return Reading{Quantity::latency, memory_level, seconds, &result};
  if (benchmark == "probe/peak")
    return Reading{Quantity::arithmetic, param_text(result.id.params, "type"), flops, &result};
  if (benchmark == "probe/matrix")
    return Reading{Quantity::arithmetic, "f64 matrix", flops, &result};
  if (benchmark != "probe/transfer") return std::nullopt;
  const std::string way =
      param_text(result.id.params, "to") == "device" ? "upload, " : "download, ";
  return Reading{Quantity::transfer, way + param_text(result.id.params, "memory"), bytes, &result};
}

auto subject_of(const Reading& reading) {
  const Result& result = *reading.result;
  return std::tie(result.machine, result.device, result.id.backend, reading.quantity, reading.name);
}

// Without a type, the higher peak: a share is then never overstated.
std::string arithmetic_type(const Params& params) {
  const auto found = params.find(type_param);
  return found == params.end() ? "f32" : to_string(found->second);
}

}  // namespace

double Reading::fact(const std::string& key) const {
  const auto found = result->facts.find(key);
  if (found == result->facts.end()) return 0;
  if (const auto* whole = std::get_if<std::int64_t>(&found->second))
    return static_cast<double>(*whole);
  const auto* number = std::get_if<double>(&found->second);
  return number != nullptr ? *number : 0;
}

std::vector<Reading> probe_readings(const Run& run) {
  const auto is_probe = [](const Result& each) { return each.id.benchmark.starts_with("probe/"); };
  std::vector<Reading> best;
  if (std::ranges::none_of(run.results, is_probe)) return best;
  for (const Result& result : run.results) {
    const std::optional<Reading> reading = reading_of(result);
    if (!reading) continue;
    const auto rival = std::ranges::find(best, subject_of(*reading), subject_of);
    if (rival == best.end()) {
      best.push_back(*reading);
    } else if (reading->is_time() ? reading->value < rival->value : reading->value > rival->value) {
      *rival = *reading;
    }
  }
  return best;
}

DeviceName::DeviceName(const std::string& text)
    : hardware(text.substr(0, text.find(" (GPU, "))), model(hardware) {
  const std::size_t api = std::min(text.find(" (CPU, "), text.find(" (the host CPU"));
  is_cpu_behind_api = api != std::string::npos;
  model = model.substr(0, api);
  const bool has_threads = model.ends_with(" thread") || model.ends_with(" threads");
  if (has_threads) model = model.substr(0, model.rfind(", "));
  is_cpu = is_cpu_behind_api || has_threads;
  is_accelerator = has_text(text, " (accelerator, ");
}

std::string hardware_and_machine_of(const Result& result) {
  return DeviceName(result.device).hardware +
         (result.machine == local_machine ? "" : " on " + result.machine);
}

Ceilings::Ceilings(const std::vector<Run>& probes, const std::string& label,
                   const Machine& machine) {
  for (const Run& probe : probes) {
    const auto probed = probe.about.machines.find(label);
    if (probed == probe.about.machines.end()) continue;
    if (probed->second.cpu != machine.cpu || probed->second.cores != machine.cores) continue;
    for (const Reading& reading : probe_readings(probe)) {
      if (reading.result->machine == label) take(reading);
    }
  }
}

void Ceilings::take(const Reading& reading) {
  const CaseId& id = reading.result->id;
  const std::string name = DeviceName(reading.result->device).hardware;
  // A throttled GPU is at its real ceiling.
  const bool is_trusted = !reading.result->has_doubt_besides(Doubt::Code::throttled);
  if (backend_is(id.backend, &Backend::has_threads) && !id.params.contains(threads_param) &&
      whole_cpu_.empty()) {
    whole_cpu_ = name;
  }

  if (reading.quantity == Quantity::arithmetic && is_trusted) {
    double& peak = hardware_[name].peaks[reading.name.substr(0, reading.name.find(' '))];
    peak = std::max(peak, reading.value);
  }
  // A GPU's first level keeps nothing from one launch to the next.
  const bool is_gpu_l1 = reading.name == "L1" && backend_is(id.backend, &Backend::is_gpu);
  if (reading.quantity == Quantity::bandwidth && !is_gpu_l1) {
    Level& level = hardware_[name].levels[reading.name];
    level.capacity = std::max(level.capacity, reading.fact("capacity"));
    if (is_trusted) level.bytes_per_second = std::max(level.bytes_per_second, reading.value);
  }
}

std::optional<Ceiling> Ceilings::of(const Result& result) const {
  if (result.status != Status::ok || !result.footprint) return std::nullopt;
  if (result.id.benchmark.starts_with("probe/") || (!result.bytes && !result.flops)) return {};
  const DeviceName device(result.device);
  const bool is_whole_cpu = device.is_cpu_behind_api && !whole_cpu_.empty();
  const auto found = hardware_.find(is_whole_cpu ? whole_cpu_ : device.hardware);
  if (found == hardware_.end()) return std::nullopt;

  Ceiling ceiling;
  const bool is_cold = param_text(result.id.params, cache_param) == "cold";
  for (const auto& [name, level] : found->second.levels) {
    if (name != memory_level && (is_cold || *result.footprint > level.capacity)) continue;
    if (level.bytes_per_second == 0 && result.bytes) return std::nullopt;
    ceiling.level = name;
    ceiling.bytes_per_second = level.bytes_per_second;
    break;
  }
  const auto peak = found->second.peaks.find(arithmetic_type(result.id.params));
  if (peak != found->second.peaks.end()) std::tie(ceiling.type, ceiling.flops_per_second) = *peak;
  return ceiling;
}

}  // namespace paceline
