// The driver for Google Benchmark executables, from version 1.5 on.
#include <sys/mman.h>

#include <algorithm>
#include <cmath>

#include "drivers/driver.hpp"
#include "drivers/program_call.hpp"
#include "formats/foreign.hpp"
#include "kinds/gbench/driver/failure.hpp"
#include "kinds/gbench/driver/names.hpp"
#include "kinds/gbench/driver/pool.hpp"
#include "kinds/gbench/driver/reports.hpp"
#include "kinds/gbench/driver/steps.hpp"
#include "process/files.hpp"

namespace paceline {
namespace {

constexpr int retries = 4;
constexpr const char* estimate_length = "0.002";

// Every start registers all benchmarks, and tries the filter on each. From here on, that is felt.
constexpr std::int64_t fewest_cases_to_share = 200;
constexpr double slowest_shared_sample = 0.1;

// A repetition calls the benchmark's function anew, so that its first iteration is cold. It should
// have several, unless they are long.
std::int64_t iterations_for(double call_seconds, bool brief) {
  const double seconds =
      brief ? std::clamp(4 * call_seconds, 1.5e-4, 0.02) : std::clamp(8 * call_seconds, 0.01, 1.0);
  return static_cast<std::int64_t>(std::ceil(seconds / std::max(call_seconds, 1e-10)));
}

class GbenchSession : public Session {
 public:
  GbenchSession(Program program, double timeout, std::shared_ptr<GbenchPool> pool)
      : program_(std::move(program)), timeout_(timeout), pool_(std::move(pool)) {}

  void open(const Task& task, const OpenOptions& options) override {
    name_ = GbenchName::of(task.own_name);
    command_ = program_.command.with({"--benchmark_filter=" + gbench_filter_for({name_.text})});
    facts_ = {.result = {.command = command_.line()}, .method = options.method};
    program_number_ = task.program;
    traits_ = &pool_->traits_of(task.program);
    once_ = options.once;
    brief_ = options.brief;
    const bool is_round = options.brief && !options.check;
    may_share_ = !is_round && !options.sanitize && name_.occurrence == 0 &&
                 program_.listed_cases >= fewest_cases_to_share;
    if (options.method.batch == 0 && !once_) find_method();
    if (options.check && options.brief) {
      facts_.method.can_step = is_worth_stepping(facts_.method.call_seconds);
    }
    if (is_round && facts_.method.can_step && !stepped_) {
      stepped_.emplace(program_.command, options.to_come, stepping_flags(facts_.method), timeout_);
    }
  }

  Slice sample(double seconds) override {
    if (once_) return slice_of(call_anywhere("0"));
    if (stepped_) return sample_stepped();
    Result result = sample_repetitions(seconds);
    for (int left = retries; left > 0 && is_cut_short(result); --left) {
      result = sample_repetitions(seconds);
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
    const bool has_own_count = name_.text.find("/iterations:") != std::string::npos;
    return !has_own_count && result.batch > 0 && result.batch < facts_.method.batch / 8;
  }

  // A program is tried once, however many cases it has.
  bool is_worth_stepping(double call_seconds) {
    if (call_seconds > 0.02 || name_.occurrence > 0) return false;
    if (!traits_->can_step) {
      const double patience = std::min(timeout_, 2 + 5 * cost_.wall_seconds);
      traits_->can_step = can_step_gbench(program_.command, name_.text, patience);
    }
    return *traits_->can_step;
  }

  // Cases that share a process share its flags, so they get a duration, and no count of their own.
  Result sample_repetitions(double seconds) {
    const Method& method = facts_.method;
    if (method.sample_seconds > slowest_shared_sample)
      pool_->leave_out(program_number_, name_.text);
    if (auto shared = call_shared(brief_ ? estimate_length : gbench_duration(0.01)))
      return std::move(*shared);
    const auto repetitions =
        static_cast<int>(std::clamp(seconds / method.sample_seconds, 1.0, 50.0));
    return repeat(repetitions, method.takes_batch_size ? fmt::format("{}x", method.batch)
                                                       : gbench_duration(batch_seconds()));
  }

  static std::int64_t calls_in(const Result& result) {
    return result.batch * std::ssize(result.metrics.front().samples);
  }

  Slice sample_stepped() {
    const Result result = stepped_->run_case(name_.text);
    if (result.status != Status::ok) throw CaseEnded(result.status, result.message);
    return {
        .metrics = result.metrics, .is_cut_short = is_cut_short(result), .calls = calls_in(result)};
  }

  Slice slice_of(const Result& result) const {
    return {.metrics = result.metrics,
            .queued_seconds = cost_.cores.queued_seconds,
            .calls = calls_in(result)};
  }

  double batch_seconds() const {
    return static_cast<double>(facts_.method.batch) * std::max(facts_.method.call_seconds, 1e-10);
  }

  // Tries again, where that is cheap, if the program had to wait for a core.
  double estimate_call_seconds() {
    const auto estimate = [&] { return call_anywhere(estimate_length).metrics.front().value; };
    double least = estimate();
    for (int left = was_shared_ ? 0 : retries;
         left > 0 && cost_.cores.queued_seconds > 1e-3 && cost_.wall_seconds < 0.2; --left) {
      least = std::min(least, estimate());
    }
    return least;
  }

  void find_method() {
    Method& method = facts_.method;
    if (!traits_->takes_batch_size) {
      const Finished help =
          run_supervised(program_.command.with({"--help"}), after_seconds(timeout_));
      traits_->takes_batch_size = help.output.find("<integer>x") != std::string::npos;
    }
    // Others of its name run with it, and its count might take them hours.
    method.takes_batch_size = *traits_->takes_batch_size && name_.occurrence == 0;
    method.clock = "host";
    method.call_seconds = estimate_call_seconds();
    // Such a time is the loop's own: no iteration takes less than a cycle or so.
    facts_.empty_loop_seconds = 1e-10;
    method.batch = iterations_for(method.call_seconds, brief_);

    method.sample_seconds = batch_seconds();
    if (was_shared_) {
      // The estimate called the benchmark's function, and so its set-up, a few times.
      method.sample_seconds = std::max(method.sample_seconds, (cost_.wall_seconds - 0.01) / 4);
    }
    // What a second repetition adds is its cost, with the benchmark's own set-up. Only rounds take
    // so many at a time that they need to know it.
    if (!brief_ || was_shared_ || method.sample_seconds > 0.02) return;
    sample(0);
    const double one = cost_.wall_seconds;
    if (one > 0.05) {
      method.sample_seconds = one;
      return;
    }
    sample(5.5 * method.sample_seconds);
    const double added = (cost_.wall_seconds - one) / 4;
    if (added > 5 * method.sample_seconds) method.sample_seconds = added;
  }

  Result accepted(Result result) {
    if (result.status != Status::ok) throw CaseEnded(result.status, result.message);
    if (cost_.cores.is_one_thread()) facts_.method.is_one_thread = true;
    facts_.result.facts = result.facts;
    return result;
  }

  std::optional<Result> call_shared(const std::string& length) {
    if (!may_share_ || traits_->can_step != true) return std::nullopt;
    auto step = pool_->run_case(program_number_, program_.command, name_.text,
                                gbench_flags(1, length), timeout_);
    was_shared_ = step.has_value();
    if (!step) return std::nullopt;
    cost_ = step->cost;
    return accepted(std::move(step->result));
  }

  // A program's first quick case has a process of its own, and shows whether the others need to.
  Result call_anywhere(const std::string& length) {
    if (auto shared = call_shared(length)) return std::move(*shared);
    pool_->leave_out(program_number_, name_.text);
    Result result = repeat(1, length);
    if (may_share_) is_worth_stepping(result.metrics.front().value);
    return result;
  }

  // The program may print anything, so the report goes to a file: one in memory, which even a
  // killed run cannot leave behind.
  Result repeat(int repetitions, const std::string& length) {
    const Descriptor report(memfd_create("report", MFD_CLOEXEC));
    const std::string file = fmt::format("/proc/{}/fd/{}", getpid(), report.get());
    const Command command =
        command_.with(gbench_flags(repetitions, length)).with({"--benchmark_out=" + file});
    const Exit exit = call_program(
        command, {.what = "the benchmark", .timeout = timeout_, .causes_in = without_gbench_talk},
        output_);
    cost_ = {exit.wall_seconds, exit.cores};
    was_shared_ = false;

    const std::string text = read_file(file);
    std::vector<Result> results;
    if (!text.empty()) results = read_gbench_json(text, "the benchmark's report");
    const auto own = std::ranges::find_if(results, [&](const Result& result) {
      if (name_.occurrence == 0) return results.size() == 1;
      const auto number = result.id.params.find(occurrence_param);
      return number == result.id.params.end() ? name_.occurrence == 1
                                              : number->second == Value(name_.occurrence);
    });
    if (own == results.end()) {
      throw CaseEnded(Status::failed, fmt::format("the program reported {} for this name: {}",
                                                  counted(results.size(), "benchmark"),
                                                  last_line(without_gbench_talk(output_))));
    }
    return accepted(std::move(*own));
  }

  Program program_;
  double timeout_;
  std::shared_ptr<GbenchPool> pool_;
  std::optional<SteppedGbench> stepped_;  // in rounds
  std::string output_;

  // Of the open case.
  std::size_t program_number_ = 0;
  GbenchTraits* traits_ = nullptr;
  GbenchName name_;
  Command command_;
  bool once_ = false;
  bool brief_ = false;
  bool may_share_ = false;

  // Of the last call.
  GbenchCost cost_;
  bool was_shared_ = false;
};

// They share a pool, and with it the start-up of programs with many cases.
StartSession gbench_sessions(const Plan& plan) {
  return
      [timeout = plan.timeout, pool = std::make_shared<GbenchPool>(plan)](const Program& program) {
        return std::make_unique<GbenchSession>(program, timeout, pool);
      };
}

Json describe_gbench(const Program& program, double timeout) {
  Json benchmarks = Json::array();
  for (const std::string& own_name : list_gbench_cases(program.command, timeout)) {
    const GbenchName name = GbenchName::of(own_name);
    benchmarks.push_back({{"name", name.text}, {"own_name", own_name}});
    if (name.occurrence > 1) benchmarks.back()["fixed_params"][occurrence_param] = name.occurrence;
  }
  if (benchmarks.empty()) throw CaseEnded(Status::failed, "the program lists no benchmark");
  return {{"backend", gbench_driver}, {"benchmarks", std::move(benchmarks)}};
}

}  // namespace

Driver make_gbench_driver() {
  return {.name = gbench_driver,
          .sessions_for = gbench_sessions,
          .describe = describe_gbench,
          // A symbol of the shared library, and the help of a static one.
          .marks = {join({"RunSpecified", "Benchmarks"}, ""),
                    join({"[--benchmark", "list_tests="}, "_")},
          .has_stable_names = true,
          .stepping_flags = stepping_flags,
          .formats = gbench_formats()};
}

}  // namespace paceline
