// What c.run does: checks the call, chooses how to time it, and serves samples until `close`.
#pragma once

#include "check/validation.hpp"
#include "core/options.hpp"
#include "core/timed_calls.hpp"
#include "meters/metric_list.hpp"

namespace paceline::detail {

// Tells paceline-worker which requests and events the harness has. The first had no number.
inline constexpr int checks_version = 2;

class Measurement {
 public:
  Measurement(Channel& channel, const Options& options, Arrays& arrays, Reference* reference,
              const Timing& timing, FunctionRef<long> work);
  Measurement(const Measurement&) = delete;
  Measurement& operator=(const Measurement&) = delete;

  void run(FunctionRef<long> empty_loop);

  // How far the checks went, and the threads that the calls used.
  void report(JsonObject& ended);

  void operator()() const;  // one call, finished

 private:
  void count_mismatches(Reference& reference);
  void check();
  double check_call_and_count_threads();  // returns the call's seconds
  void take_over_fixed_arrays();
  void take_over_check();
  std::string carry();
  void send_ready();
  void serve(FunctionRef<long> empty_loop);

  Channel* channel_;
  const Options* options_;
  Arrays* arrays_;
  Reference* reference_;
  const Timing* timing_;
  FunctionRef<long> work_;

  Verifier verifier_;
  Validation validation_;
  TimedCalls timed_;
  JsonObject ready_;
  MetricList ready_metrics_;  // those that are measured once, and not with each sample
  Strings notes_;
  std::string errors_;       // as JSON, of the first call
  int counted_threads_ = 0;  // 0 if unknown
  mutable bool has_called_ = false;
};

}  // namespace paceline::detail
