// What c.run does: checks the call, chooses how to time it, and serves samples until `close`.
#pragma once

#include <functional>

#include "check/checked_sampler.hpp"
#include "check/examination.hpp"
#include "check/state_choice.hpp"
#include "core/host_timer.hpp"
#include "core/round_trips.hpp"
#include "core/sampler.hpp"

namespace paceline::detail {

// Tells paceline-worker which requests and events the harness has. The first had no number.
inline constexpr int checks_version = 2;

// As the benchmark declares it.
struct Timing {
  long calls = 1;
  std::optional<HostTimer> host_timer;  // in place of the sampler
  bool includes_transfers = false;
  bool is_cold = false;
};

// Of an `open` request.
bool wants_other_inputs(const Request& request);
bool knows_right_outputs(const Request& request);  // from an earlier process, by their digest

class Measurement {
 public:
  Measurement(Channel& channel, const Request& request, Arrays& arrays, Reference* reference,
              const Timing& timing, FunctionRef<long> work);
  Measurement(const Measurement&) = delete;
  Measurement& operator=(const Measurement&) = delete;

  void run(FunctionRef<long> empty_loop);

  // How far the checks went.
  void report(JsonObject& ended);

  void operator()() const;  // one call, finished

 private:
  void count_mismatches(Reference& reference, double threshold);
  void check();
  void take_over_check();
  std::string carry();
  void time_transfers();
  void choose_method();
  void adopt_chosen_state();
  void report_method(JsonObject& reply) const;
  void take_sample(FunctionRef<> prepare, double& seconds);
  std::vector<double> undisturbed_samples(CheckedSampler& checked, double seconds);
  void serve();
  double per_call(double seconds) const { return seconds / static_cast<double>(timing_->calls); }

  Channel* channel_;
  const Request* request_;
  Arrays* arrays_;
  Reference* reference_;
  const Timing* timing_;
  FunctionRef<long> work_;
  bool is_first_process_;  // false in the rounds of a comparison
  Verifier verifier_;
  Examination examination_;
  GpuWatch gpu_;
  Sampler sampler_;
  RoundTrips round_trips_;
  Method method_;
  std::function<void(long)> calls_with_wait_;  // of a host timer, for the choice of state
  std::optional<Sampler> sampler_with_wait_;
  std::optional<StateChoice> choice_;  // in the first process
  JsonObject ready_;
  Texts notes_;
  mutable bool has_called_ = false;
};

}  // namespace paceline::detail
