// The driver for programs built with paceline's harness.
#include <cmath>

#include "drivers/driver.hpp"
#include "formats/json_fields.hpp"
#include "formats/result_json.hpp"
#include "kinds/cpp/driver/compute_sanitizer.hpp"
#include "kinds/cpp/driver/messages.hpp"
#include "kinds/cpp/driver/server.hpp"

namespace paceline {
namespace {

constexpr double more_than_a_round_seconds = 0.012;

class NativeSession : public Session {
 public:
  NativeSession(Program program, double timeout)
      : program_(std::move(program)),
        timeout_(timeout),
        server_(std::make_unique<NativeServer>(program_, timeout)) {
    // So that the two sides of a round start their devices at the same time.
    if (program_.slow_start) server_->send({"device", "device=" + program_.device});
  }

  void open(const Task& task, const OpenOptions& options) override {
    for (OpenOptions tried = options;; restart()) {
      try {
        open_and_explain(task, tried);
        return;
      } catch (const CaseEnded&) {
        Method& method = tried.method;
        if (method.holds_inputs || !server_->broke_on_tentative_inputs()) throw;
        const bool is_first_step = server_->broke_on_edited_formulas() && !method.holds_formulas;
        (is_first_step ? method.holds_formulas : method.holds_inputs) = true;
      }
    }
  }

  void check_more_calls(double seconds) override {
    if (!checks_later_calls_ || once_) return;
    ask({"repeat", fmt::format("seconds={}", seconds)});
    // Rounds do not look for a cache, so one that would fill in a round has to fill here.
    if (is_for_rounds_) sample(more_than_a_round_seconds);
  }

  Slice sample(double seconds) override {
    if (once_) return {{{.samples = {first_call_seconds_}}}};
    const CoreUse before = server_->child().core_use();
    const Json reply = ask({"sample", fmt::format("seconds={}", seconds)});
    const CoreUse use = server_->child().core_use().since(before);
    if (reply.value("has_cache", false)) {
      renew_inputs();
      return sample(seconds);
    }
    facts_.method.is_one_thread = use.is_one_thread() && !program_.slow_start;
    Slice slice{.metrics = {Metric{}}, .queued_seconds = use.queued_seconds};
    required_field(reply, "samples", slice.metrics[0].samples);
    add_metrics(reply, slice.metrics);
    optional_field(reply, "throttled", slice.throttled);
    optional_field(reply, "shared_gpu", slice.shared_gpu);
    facts_.result.details.update_gpu(field_or<std::optional<GpuReadings>>(reply, "gpu"));
    return slice;
  }

  void close() override { ask({"close"}); }

  void rest() override {
    if (!program_.slow_start)
      server_->child().pause();  // OpenMP's threads spin; a GPU's host waits
  }

  std::string take_output() override { return std::exchange(server_->child().log(), {}).text(); }

 private:
  void restart() { server_ = std::make_unique<NativeServer>(program_, timeout_); }

  void renew_inputs() { read_method(ask({"renew"}), facts_); }

  // Returns `ready`.
  Json open_case(const Task& task, const OpenOptions& options) {
    facts_ = {};
    once_ = options.once;
    is_for_rounds_ = options.brief;
    Strings words = case_request(program_, task, options);
    by_hand_ = program_.command.with(words);
    facts_.result.command = by_hand_.with({"once=1"}).line();
    std::ranges::copy(method_request(program_, task, options), std::back_inserter(words));

    Json reply = ask(words);
    for (; reply["event"] != "ready"; reply = receive()) {
      optional_field(reply, "device", facts_.result.device);
      checks_later_calls_ = checks_later_calls(reply);
    }
    if (reply.value("wants_new_process", false)) {
      restart();
      return open_case(task, options);
    }
    checks_later_calls_ = checks_later_calls(reply);
    read_ready(reply, options, facts_);
    optional_field(reply, "first_call", first_call_seconds_);
    return reply;
  }

  // Less work is less work from the first call on, and a cache is not. A stall can hide that.
  bool gains_at_first_sight(const Strings& request, double gain) {
    for (int attempt = 0; attempt < 3; ++attempt) {
      restart();
      Json reply = ask(request);
      while (reply["event"] != "ready") reply = receive();
      ask({"close"});
      if (reply.value("gain", 0.0) > std::sqrt(gain)) return true;
    }
    return false;
  }

  // One process runs at a time, since a benchmark may need all the memory, or hold a lock.
  void open_and_explain(const Task& task, const OpenOptions& options) {
    const double gain = open_case(task, options).value("unexplained_gain", 0.0);
    if (gain == 0) return;
    close();
    const bool is_less_work =
        gains_at_first_sight(first_sight_request(program_, task, options, facts_.method), gain);
    restart();
    open_case(task, options);
    if (!is_less_work) renew_inputs();
  }

  Json ask(const Strings& words) {
    server_->send(words);
    return receive();
  }

  Json receive() {
    try {
      Json reply = server_->receive();
      if (reply["event"] == "ended") read_ended(reply, facts_);
      require_ok(reply);
      return reply;
    } catch (const CaseEnded& ended) {
      // One call may not show the fault. Without once=1, the program makes every check.
      if (checks_later_calls_ && !once_ && ended.status != Status::skipped)
        facts_.result.command = by_hand_.line();
      throw;
    }
  }

  Program program_;
  double timeout_;
  std::unique_ptr<NativeServer> server_;
  Command by_hand_;  // opens the case without paceline
  bool checks_later_calls_ = false;
  bool once_ = false;
  bool is_for_rounds_ = false;
  double first_call_seconds_ = 0;
};

StartSession native_sessions(const Plan& plan) {
  return [timeout = plan.timeout](const Program& program) -> std::unique_ptr<Session> {
    if (!program.compute_sanitizer.empty())
      return start_compute_sanitizer_session(program, timeout);
    return std::make_unique<NativeSession>(program, timeout);
  };
}

Json ask_native(const Program& program, const Strings& request, double timeout) {
  NativeServer server({.command = program.command}, timeout);
  server.send(request);
  Json reply = server.receive();
  require_ok(reply);
  return reply;
}

Json describe_native(const Program& program, double timeout) {
  return ask_native(program, {"describe"}, timeout);
}

std::string find_native_device(const Program& program, double timeout) {
  return ask_native(program, {"device", "device=" + program.device}, timeout).value("device", "");
}

}  // namespace

Driver make_native_driver() {
  return {.name = native_driver,
          .sessions_for = native_sessions,
          .describe = describe_native,
          .find_device = find_native_device,
          .marks = {join({"paceline-benchmark", "protocol-1"}, "-")},
          .uses_harness = true};
}

}  // namespace paceline
