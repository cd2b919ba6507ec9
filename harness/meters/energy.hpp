// The energy of a call, from a counter that moves only about ten times a second.
#pragma once

#include <optional>
#include <vector>

#include "meters/nvidia_gpu.hpp"
#include "paceline/function_ref.hpp"

namespace paceline::detail {

// About how long a measurement takes.
double energy_seconds(double batch_seconds);

// Finds the power of a steady load from the moments at which the counter moves.
class EnergySteps {
 public:
  // The load repeats itself with this period.
  explicit EnergySteps(double batch_seconds) : batch_seconds_(batch_seconds) {}

  void read(double seconds, double joules);

  // Nothing until there have been enough whole steps.
  std::optional<double> watts() const;

 private:
  struct Step {
    double seconds;
    double joules;
  };

  double batch_seconds_;
  std::vector<Step> steps_;  // the first reading, and each that differs from the one before
};

struct Energy {
  double watts = 0;
  double joules = 0;  // of a call
};

// Repeats `batch`, which makes this many calls and takes the GPU `batch_seconds`. There is no
// result if the GPU was left idle for over a tenth of the time, since the counter covers that too.
std::optional<Energy> measure_energy(const NvidiaGpu& gpu, FunctionRef<> batch,
                                     double batch_seconds, long calls);

}  // namespace paceline::detail
