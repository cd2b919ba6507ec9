#include "model/thread_scaling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "model/text.hpp"

namespace paceline {
namespace {

// Up to 1.8, times are divided by the number of threads. From 1.9.0 they are not, and neither are
// the times that rates are taken from. From 1.9.5, the latter are again, and so is the CPU's time.
enum class Era { divided_times, summed_rates, averaged_rates };
using Eras = std::set<Era>;

bool has_option(const Result& result, std::string_view option) {
  return std::ranges::count(split(result.id.benchmark, '/'), option) > 0;
}

std::string version_of(const Result& result) {
  return param_text(result.facts, gbench_version_fact);
}

// A build without its version says v0.0.0. One between two releases says v1.8.5-12-g1234abc.
Eras eras_of_version(std::string_view version) {
  if (version == before_gbench_versions) return {Era::divided_times};
  if (version.starts_with('v')) version.remove_prefix(1);
  std::vector<long> numbers;
  for (const std::string& part : split(version, '.')) {
    numbers.push_back(std::strtol(part.c_str(), nullptr, 10));
  }
  if (numbers.front() < 1) return {Era::divided_times, Era::summed_rates, Era::averaged_rates};
  if (version.starts_with("1.8.5-")) return {Era::divided_times, Era::summed_rates};
  if (version.starts_with("1.9.4-")) return {Era::summed_rates, Era::averaged_rates};
  if (numbers < std::vector<long>{1, 9}) return {Era::divided_times};
  return {numbers < std::vector<long>{1, 9, 5} ? Era::summed_rates : Era::averaged_rates};
}

// A thread cannot use the CPU for longer than it takes, unless its time was divided.
Eras eras_of(const Result& result) {
  const Eras eras = eras_of_version(version_of(result));
  const bool is_divided = !has_option(result, "manual_time") &&
                          !has_option(result, "process_time") &&
                          result.value_of("time") < 0.9 * result.value_of("cpu_time");
  return is_divided && eras.size() > 1 ? Eras{Era::divided_times} : eras;
}

enum class Quantity { time, cpu_time, rate, inverted_rate, count };

// A report does not say which of the last three a counter is.
std::vector<Quantity> quantities_of(const std::string& metric) {
  if (metric == "time") return {Quantity::time};
  if (metric == "cpu_time") return {Quantity::cpu_time};
  if (metric == "bytes_per_second" || metric == "items_per_second") return {Quantity::rate};
  return {Quantity::rate, Quantity::inverted_rate, Quantity::count};
}

// The power of the number of threads by which a value differs from that of version 1.8.
int thread_power(const Result& result, Quantity quantity, Era era) {
  if (era == Era::divided_times || quantity == Quantity::count) return 0;
  const bool is_of_process = has_option(result, "process_time");
  if (quantity == Quantity::time) return 1;
  if (quantity == Quantity::cpu_time) return is_of_process ? 1 : 0;
  const bool had_divided_time =
      is_of_process || has_option(result, "real_time") || has_option(result, "manual_time");
  const int power = (era == Era::averaged_rates ? 1 : 0) - (had_divided_time ? 1 : 0);
  return quantity == Quantity::rate ? power : -power;
}

std::set<int> possible_powers(const Result& base, const Result& next, const std::string& metric) {
  std::set<int> powers;
  for (const Quantity quantity : quantities_of(metric)) {
    for (const Era before : eras_of(base)) {
      for (const Era after : eras_of(next)) {
        powers.insert(thread_power(next, quantity, after) - thread_power(base, quantity, before));
      }
    }
  }
  return powers;
}

}  // namespace

double gbench_threads(const std::string& name) {
  constexpr std::string_view mark = "/threads:";
  const std::size_t at = name.rfind(mark);
  if (at == std::string::npos) return 1;
  char* end = nullptr;
  const long threads = std::strtol(&name[at + mark.size()], &end, 10);
  return *end == '\0' && threads > 1 ? static_cast<double>(threads) : 1;
}

ThreadScaling thread_scaling(const Result& base, const Result& next, const std::string& metric) {
  const double threads = gbench_threads(next.id.benchmark);
  const auto is_of_library = [](const Result& result) {
    return result.metric("cpu_time") != nullptr && result.id.backend != "nvbench";
  };
  const bool is_one_library = !version_of(base).empty() && version_of(base) == version_of(next);
  if (threads == 1 || !is_of_library(base) || !is_of_library(next) || is_one_library) return {};

  const std::set<int> powers = possible_powers(base, next, metric);
  if (powers.size() == 1) {
    if (powers.contains(0)) return {};
    const double factor = std::pow(threads, *powers.begin());
    return {factor,
            fmt::format(
                "base scaled by {:.3g}, as Google Benchmark's versions count threads differently",
                factor)};
  }

  const auto power_of_change = [&](const std::string& name) {
    return std::log(next.value_of(name) / base.value_of(name)) / std::log(threads);
  };
  // No version changes a thread's CPU time, so a change in that is the benchmark's own.
  const double own = has_option(next, "process_time") ? 0 : power_of_change("cpu_time");
  const double change = power_of_change(metric);
  const auto may_explain = [&](int power) {
    const double share = change / power;
    const bool is_own = std::abs(own) > 0.5;
    return power != 0 && !is_own && share > 0.5 && share < 1 + std::log(1.25) / std::log(threads);
  };
  if (std::ranges::none_of(powers, may_explain)) return {};
  return {
      std::nullopt,
      "another version of Google Benchmark, which counts threads differently, would explain this "
      "change; compare JSON files of one version, or --metric cpu_time"};
}

}  // namespace paceline
