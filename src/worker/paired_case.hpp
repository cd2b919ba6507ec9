// The pairs of a plan while they are measured: their checks, their rounds and their verdicts.
#pragma once

#include <array>
#include <optional>
#include <random>
#include <span>

#include "drivers/driver.hpp"
#include "stats/bisection.hpp"
#include "stats/combined_test.hpp"
#include "worker/case_runner.hpp"

namespace paceline {

class PairedCase {
 public:
  PairedCase(const Plan& plan, const Pair& pair);

  // Ends the pair unless both sides are right and have the metric.
  void take_checks(const Measured& base, const Measured& next);

  // Sets the next round's length. The case has about this many seconds left.
  void plan_round(double seconds);
  void add_round(const PlayedRound& round);
  void run_out_of_time() { is_out_of_time_ = true; }

  void fail(bool is_base, const Result& result);
  void add_note(const std::string& note);
  void update_gpu(bool is_base, const std::optional<GpuReadings>& state);

  bool is_open() const;
  const Pair& pair() const { return *pair_; }
  const std::string& metric() const { return verdict_.metric; }
  double base_factor() const { return base_factor_; }  // brings its samples to the new side's scale
  Better better() const { return better_; }
  bool is_of_time() const { return verdict_.unit == "s"; }
  Method method(bool base) const;
  std::int64_t calls_wanted() const { return driver(pair_->next).uses_harness ? calls_wanted_ : 1; }
  std::int64_t listed_cases() const { return plan_->programs.at(pair_->next.program).listed_cases; }
  bool fits_one_core() const { return fits_one_core_; }
  std::int64_t rounds() const { return std::ssize(played_); }
  double last_round_seconds() const { return played_.empty() ? 0 : played_.back().seconds; }
  int fewest_rounds() const;

  const Driver& driver(const Task& task) const {
    return driver_of(plan_->programs.at(task.program));
  }

  // Where the verdict stands. For a step of a bisection, `slower` means bad and `same` good.
  CaseVerdict next_report();

 private:
  bool choose_metric(const Result& base, const Result& next);
  void agree_on_state();
  void take_finding(CaseVerdict& verdict, Strings& notes) const;
  void end(Verdict verdict, const std::string& note);

  const Plan* plan_;
  const Pair* pair_;
  CombinedTest test_;
  std::optional<ShiftTest> shift_test_;
  CaseVerdict verdict_;  // the parts that the tests do not give
  Strings notes_;
  bool ended_ = false;
  bool is_out_of_time_ = false;
  bool fits_one_core_ = false;
  Better better_ = Better::lower;
  double base_factor_ = 1;
  double base_launch_bound_ = 0;  // a time below this is mostly that of launching
  double next_launch_bound_ = 0;
  Method base_method_;
  Method next_method_;
  std::int64_t calls_wanted_ = 1;  // of each side's process in the next round
  std::vector<PlayedRound> played_;
  std::size_t reported_ = 0;  // of those
};

// Groups the pairs that can share their processes, keeping their order.
std::vector<std::vector<PairedCase*>> group_for_rounds(
    const std::vector<PairedCase*>& paired_cases);

// For the pairs of one group.
class PairedRound {
 public:
  PairedRound(const Plan& plan, const Platform& platform, std::mt19937_64& random)
      : plan_(&plan), platform_(&platform), random_(&random) {}

  // Measures the first of these pairs. The others follow in later calls, and may share its
  // processes.
  void measure(std::span<PairedCase* const> to_come);

 private:
  struct SideRun {
    bool is_base;
    std::size_t program = 0;
    std::unique_ptr<Session> session;
    std::vector<double> samples;
    std::int64_t calls = 0;
    double seconds = 0;         // in slices
    double queued_seconds = 0;  // of those, waiting for a core
    bool is_cut_short = false;
  };

  using Order = std::array<SideRun*, 2>;

  void start(SideRun& side, const Task& task);
  void open(SideRun& side, std::span<PairedCase* const> to_come);
  void sample(SideRun& side, PairedCase& paired);
  void alternate(const Order& order, std::span<PairedCase* const> to_come);
  PlayedRound outcome(const PairedCase& paired) const;

  const Plan* plan_;
  const Platform* platform_;
  std::mt19937_64* random_;
  SideRun base_{.is_base = true};
  SideRun next_{.is_base = false};
  SideRun* current_ = nullptr;
};

}  // namespace paceline
