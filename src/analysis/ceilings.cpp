#include "analysis/ceilings.hpp"

#include <algorithm>

#include "backends/backend.hpp"
#include "model/description.hpp"

namespace paceline {
namespace {

// Without a type, the higher peak: a share is then never overstated.
std::string arithmetic_type(const Params& params) {
  const auto found = params.find(type_param);
  return found == params.end() ? "f32" : to_string(found->second);
}

}  // namespace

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
