// Chooses how a checked case is timed, and takes its samples.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "check/checked_sampler.hpp"
#include "check/state_choice.hpp"
#include "core/options.hpp"
#include "core/timing.hpp"
#include "meters/energy.hpp"
#include "meters/meters.hpp"
#include "meters/metric_list.hpp"
#include "meters/transfers.hpp"

namespace paceline::detail {

class TimedCalls {
 public:
  TimedCalls(Channel& channel, const Options& options, Verifier& verifier, const Timing& timing,
             FunctionRef<long> work);
  TimedCalls(const TimedCalls&) = delete;
  TimedCalls& operator=(const TimedCalls&) = delete;

  // Call these in order. A later process is told its method, and times no transfers.
  void time_transfers(MetricList& metrics);
  void choose_method(double batch_seconds, MetricList& metrics);  // adds the metric `cold`
  void start_sampling();

  // These take samples for about this long, and at least one.
  std::vector<double> undisturbed_samples(double seconds, MetricList& metrics);
  void send_samples(double seconds);

  // Checks all that has not been checked yet.
  void finish() { checked_->finish(); }

  void report_method(JsonObject& reply, FunctionRef<long> empty_loop) const;

  // MemoizationFinding explains these two.
  double unexplained_gain() const { return choice_ ? choice_->unexplained_gain() : 0; }
  double first_sight_gain() { return start_choice().first_sight_gain(); }

  // Gives each timed call new inputs from now on, since the kernel memoizes its results.
  void renew_inputs();

  const char* note() const { return choice_ ? choice_->chosen().note : nullptr; }
  const Sampler& sampler() const { return sampler_; }

 private:
  StateChoice& start_choice();
  void adopt_chosen_state(const StateChoice& choice);
  void take_sample(FunctionRef<> prepare, double& seconds);
  bool uses_sampler() const { return !timing_->host_timer && !timing_->includes_transfers; }
  bool fits_gpu_cache() const;
  void profile_call();
  void find_gaps();
  LaunchGaps current_gaps(bool is_cold);
  void time_cold_calls(MetricList& metrics);
  void measure_energy_once(double call_seconds);

  Channel* channel_;
  Verifier* verifier_;
  Arrays* arrays_;
  const Timing* timing_;
  FunctionRef<long> work_;
  bool is_first_process_;
  GpuMonitor gpu_;
  Sampler sampler_;
  RoundTrip round_trip_;  // the last one
  Meters meters_;
  UnseenInputs unseen_;
  Method method_;
  std::function<void(FunctionRef<>, double&)> take_;
  std::function<void(long)> calls_with_wait_;  // of a host timer, for the choice of state
  std::optional<Sampler> sampler_with_wait_;
  std::optional<StateChoice> choice_;  // none in a round
  std::unique_ptr<CheckedSampler> checked_;

  CallProfile profile_;
  double seconds_between_calls_ = 0;  // as traced; less than the device's gap if the calls overlap
  std::optional<double> launch_floor_;
  Stopwatch age_;
  bool wants_energy_ = false;  // however long the case then takes
  bool has_tried_energy_ = false;
  std::optional<Energy> energy_;
};

}  // namespace paceline::detail
