// The driver that times a whole command, or reads metrics from what it prints.
#include <algorithm>

#include "drivers/driver.hpp"
#include "kinds/command/driver/reported_results.hpp"

namespace paceline {
namespace {

class CommandSession : public Session {
 public:
  CommandSession(Program program, double timeout)
      : program_(std::move(program)), timeout_(timeout) {}

  void open(const Task& task, const OpenOptions& options) override {
    facts_ = {.result = {.command = program_.command.line()},
              .method = {.batch = 1, .clock = "host"}};
    result_name_ = task.own_name;
    shell_is_weighed_ = !options.check || options.once;
    is_checked_ = !options.check;
    for (int i = 0; options.check && !options.once && i < program_.warmup; ++i) call();
  }

  Slice sample(double seconds) override {
    const Clock::time_point start = Clock::now();
    queued_seconds_ = 0;
    Slice slice{call()};
    if (!std::exchange(shell_is_weighed_, true)) weigh_shell(slice.metrics.front());
    // Stops when the next call would end further past the time than it is now short of it.
    for (int calls = 1; seconds_since(start) * (calls + 0.5) / calls < seconds; ++calls) {
      pool_samples(slice.metrics, call());
    }
    slice.queued_seconds = queued_seconds_;
    return slice;
  }

  std::string take_output() override { return std::exchange(output_, {}); }

 private:
  std::vector<Metric> call() {
    call_prepare(program_, timeout_, output_);
    std::vector<Metric> metrics;
    Exit exit;
    if (program_.reading == OutputReading()) {
      exit = call_program(program_.command, {"the command", Link::errors_only, timeout_}, output_);
    } else {
      const ReadCall read = call_and_read(program_, timeout_, output_);
      check(read);
      metrics = program_.reading.format.empty()
                    ? printed_metrics(program_.reading.metrics, read.reported)
                    : by_format(read);
      exit = read.exit;
    }
    queued_seconds_ += exit.cores.queued_seconds;
    if (exit.cores.is_one_thread()) facts_.method.is_one_thread = true;
    // A format's bytes and FLOPs belong to its own time, never to the whole command's.
    const bool time_is_taken =
        !program_.reading.format.empty() || std::ranges::count(metrics, "time", &Metric::name) > 0;
    add_unless_taken(metrics, {time_is_taken ? "wall" : "time"}, exit.wall_seconds);
    add_unless_taken(metrics, {"user"}, exit.user_seconds);
    add_unless_taken(metrics, {"system"}, exit.system_seconds);
    add_unless_taken(metrics, {"peak_memory", "B"}, exit.peak_memory_bytes);
    return metrics;
  }

  static void add_unless_taken(std::vector<Metric>& metrics, Metric metric, double value) {
    metric.samples = {value};
    if (std::ranges::count(metrics, metric.name, &Metric::name) == 0) metrics.push_back(metric);
  }

  // A pattern costs nothing, so it sees every call; a command sees the first.
  void check(const ReadCall& read) {
    check_by_pattern(program_, read);
    if (!std::exchange(is_checked_, true)) check_by_command(program_, read, timeout_);
    if (!program_.reading.check_pattern.empty() || !program_.reading.check_command.empty()) {
      facts_.result.verified = true;
    }
  }

  // One call is one sample: the repetitions within a process share its luck.
  std::vector<Metric> by_format(const ReadCall& read) {
    Result result = reported_result(program_, read, result_name_);
    Result& known = facts_.result;
    known.device = result.device;
    known.bytes = result.bytes;
    known.flops = result.flops;
    known.doubts = result.doubts;
    if (!known.verified) known.verified = result.verified;
    facts_.method = {.batch = result.batch, .clock = result.clock};
    for (Metric& metric : result.metrics) metric.samples = {metric.value};
    return std::move(result.metrics);
  }

  // The shell's start is not subtracted: an estimate's error would pass for a difference.
  void weigh_shell(const Metric& time) {
    Command empty = program_.command;
    const bool is_timed = program_.reading.metrics.empty() && program_.reading.format.empty();
    if (!is_timed || empty.argv.size() < 3 || empty.argv[0] != "sh" || empty.argv[1] != "-c")
      return;
    empty.argv = {"sh", "-c", ""};
    double shell = time.samples.front();
    for (int i = 0; i < 3; ++i)
      shell = std::min(shell, run_supervised(empty, no_deadline).exit.wall_seconds);
    if (shell < 0.2 * time.samples.front()) return;
    facts_.result.doubts.push_back(
        {"starting the shell is over a fifth of the time; try --no-shell"});
  }

  Program program_;
  double timeout_;
  std::string result_name_;
  bool shell_is_weighed_ = false;
  bool is_checked_ = false;
  double queued_seconds_ = 0;
  std::string output_;
};

// Only for a command that reports results in a format.
Json describe_command(const Program& program, double timeout) {
  Json benchmarks = Json::array();
  for (const std::string& name : list_reported_results(program, timeout))
    benchmarks.push_back({{"name", name}});
  return {{"backend", command_driver}, {"benchmarks", std::move(benchmarks)}};
}

}  // namespace

Driver make_command_driver() {
  return {.name = command_driver,
          .sessions_for = separate_sessions<CommandSession>,
          .describe = describe_command,
          .runs_any_command = true};
}

}  // namespace paceline
