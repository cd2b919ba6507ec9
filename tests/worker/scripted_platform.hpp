// A platform for measuring in which programs follow a script, and only they move the clock.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "worker/measure.hpp"

namespace paceline::test {

// One opening of a case by one process.
struct Trial {
  std::string program;
  std::string benchmark;
  int process = 0;
  OpenOptions options;
  std::size_t padding = 0;  // bytes in the environment
  bool on_one_core = false;
  int slices = 0;
  int samples = 0;
  double seconds = 0;           // of sampling
  double checking_offered = 0;  // seconds, for more checked calls
  bool was_closed = false;
};

// What a benchmark does in one program.
struct Script {
  std::function<double(const Trial&)> value = [](const Trial&) { return 1e-3; };
  Metric metric;
  double seconds_per_sample = 1e-3;
  CaseFacts facts{.method = {.batch = 100, .clock = "host"}};
  int throttled_slices = 0;  // at the start of each trial, with tenfold values
  double queued_share = 0;
  double checking_seconds = 0;  // that more checked calls take, where they fit
  std::string output;

  // Anything but ok is thrown in the trial of this number, from 0: on opening, or else when
  // sampling or on closing.
  Status ending = Status::ok;
  int last_trial = 0;
  bool ends_on_opening = true;
  bool ends_on_closing = false;

  int trials = 0;
};

class ScriptedPlatform {
 public:
  std::size_t add_program(const std::string& name) {
    plan.programs.push_back({.command = {.argv = {name}}});
    return plan.programs.size() - 1;
  }

  static Task task(std::size_t program, const std::string& benchmark) {
    return {program, {.benchmark = benchmark, .backend = "serial"}, benchmark};
  }

  Script& script(std::size_t program, const std::string& benchmark) {
    return scripts_[{plan.programs.at(program).command.argv[0], benchmark}];
  }

  void measure() {
    const Platform platform{.start = [this](const Program& program) -> std::unique_ptr<Session> {
                              if (program.command.argv[0] == unstartable) {
                                throw CaseEnded(Status::failed, "cannot start " + unstartable);
                              }
                              return std::make_unique<Process>(*this, program);
                            },
                            .now = [this] { return now; },
                            .keep_to_one_core = [this](bool keep) { on_one_core = keep; },
                            .move_in_memory =
                                [this](const Strings& files) {
                                  moves.push_back(files);
                                  now += seconds_per_move;
                                },
                            .time_reference_loop = time_reference_loop};
    measure_tasks(plan, platform, std::ref(*this));
    measure_pairs(plan, platform, std::ref(*this));
  }

  // Of sampling, in all of its trials.
  double seconds_of(const std::string& benchmark) const {
    double seconds = 0;
    for (const Trial& trial : trials) seconds += trial.benchmark == benchmark ? trial.seconds : 0;
    return seconds;
  }

  void operator()(const Event& event) {
    on_event(
        event,
        [&](const event::Measured& measured) {
          reports.push_back(results[measured.index] = measured.result);
        },
        [&](const event::Judged& judged) {
          late_verdicts += static_cast<int>(verdicts.contains(judged.index));
          (judged.final ? verdicts[judged.index] : interim.emplace_back()) = judged.verdict;
        },
        [&](const event::Warning& warning) {
          warnings.push_back(warning.text);
          trials_before_warning = trials.size();
        });
  }

  Plan plan;
  std::string unstartable;
  double seconds_per_start = 0;
  double seconds_per_move = 0;
  std::function<double()> time_reference_loop = [] { return no_value; };

  double now = 0;
  int started = 0;
  int alive = 0;
  bool on_one_core = false;
  std::deque<Trial> trials;
  std::vector<Strings> moves;
  std::map<std::size_t, Result> results;
  std::vector<Result> reports;                  // every result, also those that were replaced
  std::map<std::size_t, CaseVerdict> verdicts;  // the final ones
  std::vector<CaseVerdict> interim;
  int late_verdicts = 0;  // after a case's final one
  Strings warnings;
  std::size_t trials_before_warning = 0;

 private:
  class Process : public Session {
   public:
    Process(ScriptedPlatform& platform, const Program& program)
        : platform_(&platform),
          own_{.program = program.command.argv[0], .process = platform.started++} {
      for (const auto& [name, value] : program.command.environment) own_.padding += value.size();
      own_.on_one_core = platform.on_one_core;
      platform.now += platform.seconds_per_start;
      ++platform.alive;
    }
    ~Process() override { --platform_->alive; }

    void open(const Task& task, const OpenOptions& options) override {
      if (is_dead_) throw std::logic_error("a session was used after its end");
      trial_ = &platform_->trials.emplace_back(own_);
      trial_->benchmark = task.own_name;
      trial_->options = options;
      script_ = &platform_->scripts_[{own_.program, task.own_name}];
      facts_ = script_->facts;
      output_ += script_->output;
      is_dead_ = script_->trials++ == script_->last_trial && script_->ending != Status::ok;
      if (is_dead_ && script_->ends_on_opening) end();
    }

    void check_more_calls(double seconds) override {
      trial_->checking_offered = seconds;
      if (script_->checking_seconds <= seconds) platform_->now += script_->checking_seconds;
    }

    void close() override {
      if (is_dead_) end();
      trial_->was_closed = true;
    }

    Slice sample(double seconds) override {
      if (is_dead_ && !script_->ends_on_closing) end();
      Slice slice{{script_->metric}, trial_->slices < script_->throttled_slices};
      const int count = std::max(1, static_cast<int>(seconds / script_->seconds_per_sample));
      for (int i = 0; i < count; ++i) {
        slice.metrics[0].samples.push_back(script_->value(*trial_) * (slice.throttled ? 10 : 1));
        ++trial_->samples;
      }
      slice.queued_seconds = script_->queued_share * count * script_->seconds_per_sample;
      ++trial_->slices;
      trial_->seconds += count * script_->seconds_per_sample;
      platform_->now += count * script_->seconds_per_sample;
      return slice;
    }

    std::string take_output() override { return std::exchange(output_, {}); }

   private:
    [[noreturn]] void end() const { throw CaseEnded(script_->ending, "as scripted"); }

    ScriptedPlatform* platform_;
    Trial own_;
    Trial* trial_ = nullptr;
    Script* script_ = nullptr;
    bool is_dead_ = false;
    std::string output_;
  };

  std::map<std::pair<std::string, std::string>, Script> scripts_;
};

inline std::function<double(const Trial&)> always(double value) {
  return [value](const Trial&) { return value; };
}

// Programs "base" and "new", with a pair for each call of `add_pair`.
class PairedPlatform : public ScriptedPlatform {
 public:
  PairedPlatform() {
    add_program("base");
    add_program("new");
  }

  void add_pair(const std::string& name, double ratio = 1) {
    plan.pairs.push_back({task(0, name), task(1, name)});
    plan.case_count = std::ssize(plan.pairs);
    next(name).value = always(1e-3 * ratio);
  }

  Script& base(const std::string& name) { return script(0, name); }
  Script& next(const std::string& name) { return script(1, name); }
};

}  // namespace paceline::test
