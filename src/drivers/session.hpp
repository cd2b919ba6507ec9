// The one way in which measuring talks to programs of every kind.
#pragma once

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "protocol/plan.hpp"

namespace paceline {

// Thrown by a session; measuring turns it into the case's status.
class CaseEnded : public std::runtime_error {
 public:
  CaseEnded(Status status, const std::string& message)
      : std::runtime_error(message), status(status) {}

  Status status;
};

// The benchmark refused a parameter or a file.
class InputRefused : public CaseEnded {
 public:
  explicit InputRefused(const std::string& message) : CaseEnded(Status::failed, message) {}
};

// What comes before each timed call. A later one leaves the call less to reuse.
enum class CallState {
  batch,      // nothing: calls follow each other
  fresh,      // the arrays get their initial values again
  new_inputs  // the inputs get other values
};

// How calls are timed. The check finds one for each side, and rounds use what both can.
struct Method {
  std::int64_t batch = 0;  // 0: find one
  std::string clock;
  double call_seconds = 0;       // about, for a program that takes a duration in place of a batch
  double sample_seconds = 0;     // about what one sample costs, its set-up included
  bool takes_batch_size = true;  // false for such a program
  bool can_step = false;         // one process can serve several cases with this method
  bool is_one_thread = false;    // as seen in a call that was free to use all cores
  CallState state = CallState::batch;
  bool wants_one_process = false;  // the harness's options are about the check, as --audit is
  std::string carry;               // what the harness's check has to tell the same side's rounds
  bool holds_inputs = false;       // the program broke on inputs that were only a guess
  bool holds_formulas = false;     // or on those for arrays with a generator of `i` alone
  bool without_gaps = false;       // a GPU's launch gaps are taken from its times
};

struct OpenOptions {
  bool check = true;   // false in rounds: an earlier process has checked the case
  bool brief = false;  // short batches, for rounds
  bool once = false;
  bool sanitize = false;
  Settings harness_options;  // as in a plan
  Method method;
  std::uint64_t seed = default_seed;
  Strings to_come;  // in rounds: the own names of this case and of those that share its process
};

// What is known of the open case, apart from its samples.
struct CaseFacts {
  Result result;  // device, check, tolerances, transfers, bytes, flops, command and flags
  Method method;
  double empty_loop_seconds = 0;  // per call, like the next two
  double clock_step_seconds = 0;
  double shortest_possible_seconds = 0;  // at the device's peak
};

struct Slice {
  std::vector<Metric> metrics;  // the main one first, each with at least one sample
  bool throttled = false;
  bool is_cut_short = false;   // by an interruption or other work, so that it says nothing
  double queued_seconds = 0;   // that the program waited for a core
  bool shared_gpu = false;     // with another process, as --shared-gpu allows
  bool unwatched_gpu = false;  // its driver cannot tell whether it was shared
  std::int64_t calls = 0;      // behind the samples; 0 if each is a batch of the method's size
};

// One case is open at a time. After a CaseEnded, a session is good for `take_output` only.
class Session {
 public:
  virtual ~Session() = default;

  virtual void open(const Task& task, const OpenOptions& options) = 0;

  // Checks some hundred more calls one by one, if they fit in this time.
  virtual void check_more_calls(double /*seconds*/) {}

  // Samples for about this long, and at least once.
  virtual Slice sample(double seconds) = 0;

  // The last calls may be found wrong only here.
  virtual void close() {}

  // Keeps the program off the cores until the next call.
  virtual void rest() {}

  // What the program has printed since this was last called.
  virtual std::string take_output() = 0;

  virtual const CaseFacts& facts() const { return facts_; }

 protected:
  CaseFacts facts_;
};

// Adds the samples of `more` to the metrics of the same name.
inline void pool_samples(std::vector<Metric>& metrics, const std::vector<Metric>& more) {
  for (const Metric& metric : more) {
    const auto known = std::ranges::find(metrics, metric.name, &Metric::name);
    if (known == metrics.end()) {
      metrics.push_back(metric);
    } else {
      known->samples.insert(known->samples.end(), metric.samples.begin(), metric.samples.end());
    }
  }
}

// A session that wraps another. A derived class opens and samples, and the rest is passed on.
class ForwardingSession : public Session {
 public:
  explicit ForwardingSession(std::unique_ptr<Session> session) : session_(std::move(session)) {}

  void check_more_calls(double seconds) override { session_->check_more_calls(seconds); }
  void close() override { session_->close(); }
  void rest() override { session_->rest(); }
  std::string take_output() override { return session_->take_output(); }
  const CaseFacts& facts() const override { return session_->facts(); }

 protected:
  std::unique_ptr<Session> session_;
};

}  // namespace paceline
