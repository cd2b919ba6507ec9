// A world for measuring in which programs follow a script, and only they move the clock.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "worker/paired.hpp"
#include "worker/solo.hpp"

namespace paceline::test {

// One opening of a case by one process.
struct Visit {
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
  std::function<double(const Visit&)> value = [](const Visit&) { return 1e-3; };
  Metric metric;
  double seconds_per_sample = 1e-3;
  CaseFacts facts{.method = {.batch = 100, .clock = "host"}};
  int throttled_slices = 0;  // at the start of each visit, with tenfold values
  double queued_share = 0;
  double checking_seconds = 0;  // that more checked calls take, where they fit
  std::string output;

  // Anything but ok is thrown in the visit of this number, from 0: on opening, or else when
  // sampling or on closing.
  Status ending = Status::ok;
  int last_visit = 0;
  bool ends_on_opening = true;
  bool ends_on_closing = false;

  int visits = 0;
};

class ScriptedWorld {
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
    const World world{.start = [this](const Program& program) -> std::unique_ptr<Session> {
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
    measure_tasks(plan, world, std::ref(*this));
    measure_pairs(plan, world, std::ref(*this));
  }

  // Of sampling, in all of its visits.
  double seconds_of(const std::string& benchmark) const {
    double seconds = 0;
    for (const Visit& visit : visits) seconds += visit.benchmark == benchmark ? visit.seconds : 0;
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
          visits_before_warning = visits.size();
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
  std::deque<Visit> visits;
  std::vector<Strings> moves;
  std::map<std::size_t, Result> results;
  std::vector<Result> reports;                  // every result, also those that were replaced
  std::map<std::size_t, CaseVerdict> verdicts;  // the final ones
  std::vector<CaseVerdict> interim;
  int late_verdicts = 0;  // after a case's final one
  Strings warnings;
  std::size_t visits_before_warning = 0;

 private:
  class Process : public Session {
   public:
    Process(ScriptedWorld& world, const Program& program)
        : world_(&world), own_{.program = program.command.argv[0], .process = world.started++} {
      for (const auto& [name, value] : program.command.environment) own_.padding += value.size();
      own_.on_one_core = world.on_one_core;
      world.now += world.seconds_per_start;
      ++world.alive;
    }
    ~Process() override { --world_->alive; }

    void open(const Task& task, const OpenOptions& options) override {
      if (is_dead_) throw std::logic_error("a session was used after its end");
      visit_ = &world_->visits.emplace_back(own_);
      visit_->benchmark = task.own_name;
      visit_->options = options;
      script_ = &world_->scripts_[{own_.program, task.own_name}];
      facts_ = script_->facts;
      output_ += script_->output;
      is_dead_ = script_->visits++ == script_->last_visit && script_->ending != Status::ok;
      if (is_dead_ && script_->ends_on_opening) end();
    }

    void check_more_calls(double seconds) override {
      visit_->checking_offered = seconds;
      if (script_->checking_seconds <= seconds) world_->now += script_->checking_seconds;
    }

    void close() override {
      if (is_dead_) end();
      visit_->was_closed = true;
    }

    Slice sample(double seconds) override {
      if (is_dead_ && !script_->ends_on_closing) end();
      Slice slice{{script_->metric}, visit_->slices < script_->throttled_slices};
      const int count = std::max(1, static_cast<int>(seconds / script_->seconds_per_sample));
      for (int i = 0; i < count; ++i) {
        slice.metrics[0].samples.push_back(script_->value(*visit_) * (slice.throttled ? 10 : 1));
        ++visit_->samples;
      }
      slice.queued_seconds = script_->queued_share * count * script_->seconds_per_sample;
      ++visit_->slices;
      visit_->seconds += count * script_->seconds_per_sample;
      world_->now += count * script_->seconds_per_sample;
      return slice;
    }

    std::string take_output() override { return std::exchange(output_, {}); }

   private:
    [[noreturn]] void end() const { throw CaseEnded(script_->ending, "as scripted"); }

    ScriptedWorld* world_;
    Visit own_;
    Visit* visit_ = nullptr;
    Script* script_ = nullptr;
    bool is_dead_ = false;
    std::string output_;
  };

  std::map<std::pair<std::string, std::string>, Script> scripts_;
};

inline std::function<double(const Visit&)> always(double value) {
  return [value](const Visit&) { return value; };
}

// Programs "base" and "new", with a pair for each call of `add_pair`.
class PairedWorld : public ScriptedWorld {
 public:
  PairedWorld() {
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
