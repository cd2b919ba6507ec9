#include "analysis/machine_effects.hpp"

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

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

}  // namespace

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

}  // namespace paceline
