#include "drivers/gbench.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

#include "drivers/gbench_steps.hpp"
#include "drivers/program_call.hpp"
#include "formats/gbench_json.hpp"
#include "model/error.hpp"
#include "process/files.hpp"

namespace paceline {
namespace {

constexpr int retries = 4;

// A repetition calls the benchmark's function anew, so that its first iteration is cold. It should
// have several, unless they are long.
std::int64_t iterations_for(double call_seconds, bool brief) {
  const double seconds =
      brief ? std::clamp(4 * call_seconds, 1.5e-4, 0.02) : std::clamp(8 * call_seconds, 0.01, 1.0);
  return static_cast<std::int64_t>(std::ceil(seconds / std::max(call_seconds, 1e-10)));
}

class GbenchSession : public Session {
 public:
  GbenchSession(Program program, double timeout)
      : program_(std::move(program)), timeout_(timeout) {}

  void open(const Task& task, const Opening& opening) override {
    command_ = program_.command.with({"--benchmark_filter=" + gbench_filter_for(task.own_name)});
    facts_ = {.result = {.command = command_.line()}, .method = opening.method};
    name_ = task.own_name;
    once_ = opening.once;
    if (opening.method.batch == 0 && !once_) find_method(opening.brief);
    if (opening.check && opening.brief) facts_.method.can_step = is_worth_stepping();
    if (!opening.check && facts_.method.can_step && !stepped_) {
      stepped_.emplace(program_.command, opening.to_come, stepping_flags(facts_.method), timeout_);
    }
  }

  Slice sample(double seconds) override {
    if (once_) return slice_of(repeat(1, "0"));
    if (stepped_) return sample_stepped();
    const Method& method = facts_.method;
    const auto repetitions =
        static_cast<int>(std::clamp(seconds / method.sample_seconds, 1.0, 50.0));
    if (method.takes_batch_size)
      return slice_of(repeat(repetitions, fmt::format("{}x", method.batch)));

    const std::string duration = gbench_duration(batch_seconds());
    Result result = repeat(repetitions, duration);
    for (int left = retries; left > 0 && is_cut_short(result); --left) {
      result = repeat(repetitions, duration);
    }
    return slice_of(result);
  }

  void close() override {
    if (stepped_ && stepped_->has_run_all()) stepped_->finish();
  }

  std::string take_output() override {
    return stepped_ ? stepped_->output() : std::exchange(output_, {});
  }

 private:
  // Given a duration, an interrupted program settles for so few iterations that the clock's own
  // cost passes for the benchmark's.
  bool is_cut_short(const Result& result) const {
    const bool has_own_count = name_.find("/iterations:") != std::string::npos;
    return !has_own_count && result.batch > 0 && result.batch < facts_.method.batch / 8;
  }

  // A program is tried once, however many cases it has.
  bool is_worth_stepping() const {
    if (facts_.method.call_seconds > 0.02) return false;
    static std::map<std::string, bool> tried;
    const auto [known, is_new] = tried.try_emplace(program_.command.line());
    const double patience = std::min(timeout_, 2 + 5 * exit_.wall_seconds);
    if (is_new) known->second = can_step_gbench(program_.command, name_, patience);
    return known->second;
  }

  Slice sample_stepped() {
    const Result result = stepped_->run_case(name_);
    if (result.status != Status::ok) throw CaseEnded(result.status, result.message);
    return {.metrics = result.metrics, .is_cut_short = is_cut_short(result)};
  }

  Slice slice_of(const Result& result) const {
    return {.metrics = result.metrics, .queued_seconds = exit_.cores.queued_seconds};
  }

  double batch_seconds() const {
    return static_cast<double>(facts_.method.batch) * std::max(facts_.method.call_seconds, 1e-10);
  }

  // Tries again, where that is cheap, if the program had to wait for a core.
  double estimate_call_seconds() {
    const auto estimate = [&] { return repeat(1, "0.002").metrics.front().value; };
    double least = estimate();
    for (int left = retries;
         left > 0 && exit_.cores.queued_seconds > 1e-3 && exit_.wall_seconds < 0.2; --left) {
      least = std::min(least, estimate());
    }
    return least;
  }

  void find_method(bool brief) {
    Method& method = facts_.method;
    const Finished help = run_tool(program_.command.with({"--help"}), after_seconds(timeout_));
    method.takes_batch_size = help.output.find("<integer>x") != std::string::npos;
    method.clock = "host";
    method.call_seconds = estimate_call_seconds();
    // Such a time is the loop's own: no iteration takes less than a cycle or so.
    facts_.empty_loop_seconds = 1e-10;
    method.batch = iterations_for(method.call_seconds, brief);

    // What a second repetition adds is its cost, with the benchmark's own set-up.
    method.sample_seconds = batch_seconds();
    if (method.sample_seconds > 0.02) return;
    sample(0);
    const double one = exit_.wall_seconds;
    if (one > 0.05) {
      method.sample_seconds = one;
      return;
    }
    sample(5.5 * method.sample_seconds);
    const double added = (exit_.wall_seconds - one) / 4;
    if (added > 5 * method.sample_seconds) method.sample_seconds = added;
  }

  // The program may print anything, so the report goes to a file: one in memory, which even a
  // killed run cannot leave behind.
  Result repeat(int repetitions, const std::string& length) {
    const Descriptor report(memfd_create("report", MFD_CLOEXEC));
    const std::string file = fmt::format("/proc/{}/fd/{}", getpid(), report.get());
    const Command command =
        command_.with(gbench_flags(repetitions, length)).with({"--benchmark_out=" + file});
    exit_ = call_program(command, {.what = "the benchmark", .timeout = timeout_}, output_);
    if (exit_.cores.is_one_thread()) facts_.method.is_one_thread = true;

    const std::string text = read_file(file);
    std::vector<Result> results;
    if (!text.empty()) results = read_gbench_json(text, "the benchmark's report");
    if (results.size() != 1) {
      throw CaseEnded(Status::failed,
                      fmt::format("the program reported {} for this name: {}",
                                  counted(results.size(), "benchmark"), last_line(output_)));
    }
    if (results[0].status != Status::ok) throw CaseEnded(results[0].status, results[0].message);
    return results[0];
  }

  Program program_;
  double timeout_;
  std::string name_;
  Command command_;
  bool once_ = false;
  std::optional<SteppedGbench> stepped_;
  Exit exit_;  // of the last call
  std::string output_;
};

Strings listed_lines(const Command& command, double timeout) {
  Strings lines;
  std::string output;
  const auto keep = [&](const std::string& line) {
    if (lines.size() > 1'000'000) throw UserError("{} lists over a million cases", command.argv[0]);
    if (!line.empty()) lines.push_back(line);
  };
  call_program(command.with({"--benchmark_list_tests=true"}),
               {.link = Link::stdout_only, .timeout = timeout, .on_line = keep}, output);
  return lines;
}

}  // namespace

std::unique_ptr<Session> start_gbench_session(const Program& program, double timeout) {
  return std::make_unique<GbenchSession>(program, timeout);
}

Strings list_gbench_cases(const Command& command, double timeout) {
  // What the program prints even when nothing matches is its own talk, and no name.
  const Strings talk = listed_lines(command.with({"--benchmark_filter=^$"}), timeout);
  std::set<std::string> seen(talk.begin(), talk.end());
  Strings names = listed_lines(command, timeout);
  std::erase_if(names, [&](const std::string& name) { return !seen.insert(name).second; });
  return names;
}

Strings gbench_flags(int repetitions, const std::string& length) {
  return {"--benchmark_min_time=" + length, fmt::format("--benchmark_repetitions={}", repetitions),
          "--benchmark_report_aggregates_only=false", "--benchmark_out_format=json"};
}

// The library aims 40% past it.
std::string gbench_duration(double seconds) {
  return fmt::format("{:.9f}", seconds / 1.4);
}

// POSIX extended syntax, in which escaping any other character is an error.
std::string gbench_filter_for(const std::string& name) {
  std::string filter = "^";
  for (const char letter : name) {
    if (std::strchr(".[\\()*+?{|^$", letter) != nullptr) filter += '\\';
    filter += letter;
  }
  return filter + "$";
}

}  // namespace paceline
