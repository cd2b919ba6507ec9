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
  if (benchmark == "probe/matrix") {
    // Earlier probes have no such parameter.
    const std::string type = param_text(result.id.params, "precision");
    return Reading{Quantity::arithmetic, (type.empty() ? "f64" : type) + " matrix", flops, &result};
  }
  if (benchmark != "probe/transfer") return std::nullopt;
  const std::string way =
      param_text(result.id.params, "to") == "device" ? "upload, " : "download, ";
  return Reading{Quantity::transfer, way + param_text(result.id.params, "memory"), bytes, &result};
}

auto subject_of(const Reading& reading) {
  const Result& result = *reading.result;
  return std::tie(result.machine, result.device, result.id.backend, reading.quantity, reading.name);
}

// Slowest first. A result that does not list them goes by its `type`, and without one by f32.
Strings arithmetic_types(const Result& result) {
  if (!result.details.arithmetic.empty()) return result.details.arithmetic;
  const Settings computed_in{
      {"", "f32"}, {"c64", "f32"}, {"c128", "f64"}, {"e4m3", "fp8"}, {"e5m2", "fp8"}};
  const std::string type = param_text(result.id.params, type_param);
  return {computed_in.contains(type) ? computed_in.at(type) : type};
}

bool may_use_matrix_units(const std::string& type) {
  return type == "tf32" || type == "f16" || type == "bf16" || type == "fp8";
}

// The first type whose peak the case does not exceed, or else the last.
std::string bounding_type(const Result& result, const std::map<std::string, double>& peaks) {
  const Strings types = arithmetic_types(result);
  const double rate = result.flops.value_or(0) / result.value_of("time");
  const auto found = std::ranges::find_if(types, [&](const std::string& type) {
    return peaks.contains(type) && rate <= peaks.at(type);
  });
  return found == types.end() ? types.back() : *found;
}

bool is_bound_by_arithmetic(const Result& result, double bytes_per_second,
                            double flops_per_second) {
  return flops_per_second > 0 &&
         result.flops.value_or(0) * bytes_per_second > result.bytes.value_or(0) * flops_per_second;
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

  const Hardware& hardware = found->second;
  Ceiling ceiling;
  if (const auto level = hardware.levels.find(hardware.level_of(result));
      level != hardware.levels.end()) {
    if (level->second.bytes_per_second == 0 && result.bytes) return std::nullopt;
    ceiling.level = level->first;
    ceiling.bytes_per_second = level->second.bytes_per_second;
  }
  const std::string type = bounding_type(result, hardware.peaks);
  if (const auto peak = hardware.peaks.find(type); peak != hardware.peaks.end())
    std::tie(ceiling.type, ceiling.flops_per_second) = *peak;
  if (hardware.may_lack_the_bound(result, ceiling, type)) return std::nullopt;
  return ceiling;
}

std::string Ceilings::Hardware::level_of(const Result& result) const {
  if (!result.details.level.empty()) return result.details.level;
  if (param_text(result.id.params, cache_param) == "cold") return memory_level;
  for (const auto& [name, level] : levels) {
    if (result.footprint <= level.capacity) return name;
  }
  return memory_level;
}

// A cache is no slower than memory, and a narrow type no slower than f32. So one that was not
// probed cannot bound a case that those would not.
bool Ceilings::Hardware::may_lack_the_bound(const Result& result, const Ceiling& ceiling,
                                            const std::string& type) const {
  if (ceiling.type.empty() && may_use_matrix_units(type) && result.flops > 0) {
    return !peaks.contains("f32") ||
           is_bound_by_arithmetic(result, ceiling.bytes_per_second, peaks.at("f32"));
  }
  if (!ceiling.level.empty() || result.details.level.empty() || !(result.bytes > 0)) return false;
  return !levels.contains(memory_level) ||
         !is_bound_by_arithmetic(result, levels.at(memory_level).bytes_per_second,
                                 ceiling.flops_per_second);
}

}  // namespace paceline
