// Times batches of calls: finds the batch size, chooses the clock, and keeps the state fresh.
#pragma once

#include <optional>

#include "core/arrays.hpp"

namespace paceline::detail {

struct Method {
  long batch = 1;
  bool device_clock = false;
};

class Sampler {
 public:
  Sampler(Arrays& arrays, FunctionRef<long> work, bool cold)
      : arrays_(&arrays), work_(work), cold_(cold) {}

  Method calibrate(double batch_seconds);

  // Seconds per call, or nothing if the two clocks keep disagreeing.
  std::optional<double> sample(const Method& method);

 private:
  void prepare();
  double time_on_host(long batch);
  DeviceTime time_on_device(long batch);
  long grow_batch(double batch_seconds);
  long without_drift(long batch);
  bool device_clock_sees_all(long batch);

  Arrays* arrays_;
  FunctionRef<long> work_;
  bool cold_;
  double host_seconds_per_call_ = 0;
  std::optional<DeviceMemory> sweep_values_;
  std::optional<DeviceMemory> sweep_result_;
};

// What a batch of calls that do nothing takes, per call. It includes reading the clock.
double empty_loop_seconds(FunctionRef<long> empty_loop, long batch);

// The shortest interval that the host's clock can show.
double clock_step_seconds();

}  // namespace paceline::detail
