#include "formats/foreign.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ctime>
#include <unordered_map>

#include "formats/scan.hpp"
#include "model/text.hpp"
#include "model/units.hpp"
#include "stats/summary.hpp"

namespace paceline {

Metric metric_in(std::string_view unit, double value) {
  if (const auto factor = conversion_factor(unit, "s")) {
    // 1e-9 is not exact, and would make 1.8 ns into 1.8000000000000002e-09 s.
    return {.value = *factor < 1 ? value / std::round(1 / *factor) : value * *factor};
  }
  const std::string kept(unit);
  if (conversion_factor(unit, "B/s")) return {"bandwidth", kept, Better::higher, value};
  // QuickSilver's figure of merit is mega segments per cycle tracking time.
  if (involves_time(unit) || unit == "MMS/CTT") {
    const bool time_per_item = conversion_factor(unit.substr(0, unit.find('/')), "s").has_value();
    if (!time_per_item) return {"rate", kept, Better::higher, value};
  }
  constexpr auto costs =
      std::to_array<std::string_view>({"instr", "clk", "cycles", "uJ", "mJ", "J"});
  const bool is_cost =
      involves_time(unit) || conversion_factor(unit, "B") || std::ranges::count(costs, unit) > 0;
  return {unit == "instr" ? "instructions" : "value", kept,
          is_cost ? Better::lower : Better::unknown, value};
}

Metric metric_in(std::string_view unit, double value, const std::string& name) {
  Metric metric = metric_in(unit, value);
  metric.name = name;
  return metric;
}

// FLOPS is a rate, whereas FLOPs may be a count.
Metric gbench_counter(const std::string& name, double value) {
  if (name == "bytes_per_second") return {name, "B/s", Better::higher, value};
  if (name == "items_per_second") return {name, "items/s", Better::higher, value};
  constexpr auto memory_counters = std::to_array<std::string_view>(
      {"allocs_per_iter", "max_bytes_used", "total_allocated_bytes", "net_heap_growth"});
  if (std::ranges::count(memory_counters, name) > 0) return {name, "", Better::lower, value};
  const std::string lowered = lower_case(name);
  constexpr auto rate_endings =
      std::to_array<std::string_view>({"per_second", "per_sec", "persecond", "/s", "/sec"});
  const bool is_rate =
      name.ends_with("FLOPS") ||
      std::ranges::any_of(rate_endings, [&](auto ending) { return lowered.ends_with(ending); });
  const bool taken = name == "time" || name == "cpu_time";
  return {taken ? name + "_counter" : name, "", is_rate ? Better::higher : Better::unknown, value};
}

Metric metric_of_samples(Metric kind, std::vector<double> samples) {
  kind.value = median(samples);
  kind.samples = std::move(samples);
  return kind;
}

void pool_sample(Result& result, const Metric& sample) {
  auto metric = std::ranges::find(result.metrics, sample.name, &Metric::name);
  if (metric == result.metrics.end()) metric = result.metrics.insert(metric, sample);
  const auto factor = conversion_factor(sample.unit, metric->unit);
  if (!factor) {
    throw UserError("{}: its {} is given both in {} and in {}", result.id.benchmark, sample.name,
                    metric->unit, sample.unit);
  }
  metric->samples.push_back(sample.value * *factor);
}

void settle(Result& result) {
  if (result.status != Status::ok) result.metrics.clear();
  for (Metric& metric : result.metrics) metric.value = median(metric.samples);
}

void put_first(Result& result, std::string_view metric) {
  const auto found = std::ranges::find(result.metrics, metric, &Metric::name);
  if (found != result.metrics.end()) std::rotate(result.metrics.begin(), found, found + 1);
}

void mark_wrong(Result& result, std::string_view message) {
  result.status = Status::wrong;
  result.message = message;
  result.metrics.clear();
}

Value value_of_text(std::string_view text) {
  std::int64_t whole = 0;
  std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), whole);
  if (std::to_string(whole) == text) return whole;
  const auto real = finite_number(text);
  if (real && fmt::format("{}", *real) == text) return *real;
  return std::string(text);
}

void number_repeated_cases(std::vector<Result>& results) {
  const auto key_of = [](const Result& result) { return result.machine + '\n' + result.id.name(); };
  // Most files repeat nothing, which sorted hashes show much sooner than the map.
  std::vector<std::size_t> hashes;
  hashes.reserve(results.size());
  for (const Result& result : results) hashes.push_back(std::hash<std::string>()(key_of(result)));
  std::ranges::sort(hashes);
  if (std::ranges::adjacent_find(hashes) == hashes.end()) return;

  std::unordered_map<std::string, std::int64_t> seen;
  for (Result& result : results) {
    const std::int64_t count = ++seen[key_of(result)];
    if (count > 1) result.id.params[occurrence_param] = count;
  }
}

std::string utc_time(std::string_view text) {
  std::string stamp(trim(text).substr(0, 64));
  if (stamp.size() == 10) stamp += " 00:00:00";
  if (stamp.size() < 19 || !is_digits(stamp.substr(0, 4))) return "";
  stamp[4] = stamp[7] = '-';
  stamp[10] = ' ';
  std::tm parts{};
  const char* rest = strptime(stamp.c_str(), "%Y-%m-%d %H:%M:%S", &parts);
  if (rest == nullptr) return "";
  const auto zone_at = stamp.find_first_of("+-", rest - stamp.c_str());
  std::tm zone{};
  if (zone_at != std::string::npos && strptime(&stamp[zone_at], "%z", &zone) == nullptr) return "";
  return utc_time(static_cast<double>(timegm(&parts) - zone.tm_gmtoff));
}

std::string utc_time(double unix_seconds) {
  constexpr double year_10000 = 253402300800;
  const bool is_date = unix_seconds >= 0 && unix_seconds < year_10000;
  if (!is_date) return "";
  const auto seconds = static_cast<std::time_t>(unix_seconds);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(),
          std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&seconds, &parts))};
}

}  // namespace paceline
