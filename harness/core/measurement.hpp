// What c.run does: checks the call, chooses how to time it, and serves samples until `close`.
#pragma once

#include "check/validation.hpp"
#include "core/timed_calls.hpp"

namespace paceline::detail {

// Tells paceline-worker which requests and events the harness has. The first had no number.
inline constexpr int checks_version = 2;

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

  // How far the checks went, and the threads that the calls used.
  void report(JsonObject& ended);

  void operator()() const;  // one call, finished

 private:
  void count_mismatches(Reference& reference, double threshold);
  void check();
  double check_call_and_count_threads();  // returns the call's seconds
  void take_over_fixed_arrays();
  void take_over_check();
  std::string carry();
  void end_with(const JsonObject& ready);
  void serve(FunctionRef<long> empty_loop);

  Channel* channel_;
  const Request* request_;
  Arrays* arrays_;
  Reference* reference_;
  const Timing* timing_;
  FunctionRef<long> work_;
  bool is_first_process_;  // false in the rounds of a comparison
  Verifier verifier_;
  Validation validation_;
  TimedCalls timed_;
  JsonObject ready_;
  Strings notes_;
  int counted_threads_ = 0;  // 0 if unknown
  mutable bool has_called_ = false;
};

}  // namespace paceline::detail
