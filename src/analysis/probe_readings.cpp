#include "analysis/probe_readings.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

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
  if (model.ends_with(" thread") || model.ends_with(" threads"))
    model = model.substr(0, model.rfind(", "));
}

std::string hardware_and_machine_of(const Result& result) {
  return DeviceName(result.device).hardware +
         (result.machine == local_machine ? "" : " on " + result.machine);
}

}  // namespace paceline
