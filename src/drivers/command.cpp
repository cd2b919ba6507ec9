#include "drivers/command.hpp"

#include <algorithm>

#include "drivers/printed_metrics.hpp"
#include "drivers/program_call.hpp"

namespace paceline {
namespace {

class CommandSession : public Session {
 public:
  CommandSession(Program program, double timeout)
      : program_(std::move(program)), timeout_(timeout) {}

  void open(const Task& /*task*/, const Opening& opening) override {
    facts_ = {.result = {.command = program_.command.line()},
              .method = {.batch = 1, .clock = "host"}};
    shell_is_weighed_ = !opening.check || opening.once;
    for (int i = 0; opening.check && !opening.once && i < program_.warmup; ++i) call();
  }

  Slice sample(double seconds) override {
    const Clock::time_point start = Clock::now();
    Slice slice{call()};
    if (!std::exchange(shell_is_weighed_, true)) weigh_shell(slice.metrics.front());
    // Stops when the next call would end further past the time than it is now short of it.
    for (int calls = 1; seconds_since(start) * (calls + 0.5) / calls < seconds; ++calls) {
      pool_samples(slice.metrics, call());
    }
    return slice;
  }

  std::string take_output() override { return std::exchange(output_, {}); }

 private:
  Command in_shell(const std::string& line) const {
    Command command = program_.command;
    command.argv = {"sh", "-c", line};
    return command;
  }

  std::vector<Metric> call() {
    if (!program_.prepare.empty()) {
      call_program(in_shell(program_.prepare), {.what = "--prepare", .timeout = timeout_}, output_);
    }
    ProgramCall how{.what = "the command", .link = Link::errors_only, .timeout = timeout_};
    PrintedMetrics printed(program_.metrics);
    if (!program_.metrics.empty()) {
      how.link = Link::stdout_only;
      how.on_line = [&](const std::string& line) { printed.read(line); };
    }
    const Exit exit = call_program(program_.command, how, output_);
    std::vector<Metric> metrics = printed.metrics();
    const auto add = [&](const std::string& name, const char* spare_name, const char* unit,
                         double value) {
      const bool is_taken = std::ranges::find(metrics, name, &Metric::name) != metrics.end();
      metrics.push_back({.name = is_taken ? spare_name : name, .unit = unit, .samples = {value}});
    };
    add("time", "wall", "s", exit.wall_seconds);
    add("user", "process_user", "s", exit.user_seconds);
    add("system", "process_system", "s", exit.system_seconds);
    add("peak_memory", "process_peak_memory", "B", exit.peak_memory_bytes);
    return metrics;
  }

  // The shell's start is not subtracted: an estimate's error would pass for a difference.
  void weigh_shell(const Metric& time) {
    const Strings& argv = program_.command.argv;
    if (!program_.metrics.empty() || argv.size() < 3 || argv[0] != "sh" || argv[1] != "-c") return;
    double shell = time.samples.front();
    for (int i = 0; i < 3; ++i) shell = std::min(shell, run_tool(in_shell("")).exit.wall_seconds);
    if (shell < 0.2 * time.samples.front()) return;
    facts_.result.flags.emplace_back(
        "starting the shell is over a fifth of the time; try --no-shell");
  }

  Program program_;
  double timeout_;
  bool shell_is_weighed_ = false;
  std::string output_;
};

}  // namespace

std::unique_ptr<Session> start_command_session(const Program& program, double timeout) {
  return std::make_unique<CommandSession>(program, timeout);
}

}  // namespace paceline
