// Measures a plan's pairs: checks both sides of each, then runs rounds until every pair is decided
// or the budget is spent.
#include <fmt/format.h>

#include <algorithm>

#include "worker/budget_watch.hpp"
#include "worker/measure.hpp"
#include "worker/paired_case.hpp"
#include "worker/platform.hpp"

namespace paceline {
namespace {

// The fewest rounds decide only a change with no noise at all; the default budget allows these
// more.
constexpr int spare_rounds = 4;

class PairedRun {
 public:
  PairedRun(const Plan& plan, const Platform& platform, const EventSink& events)
      : plan_(&plan),
        platform_(&platform),
        events_(&events),
        random_(plan.order_seed),
        watch_(plan, platform, events) {
    paired_cases_.reserve(plan.pairs.size());
    for (const Pair& pair : plan.pairs) paired_cases_.emplace_back(plan, pair);
  }

  void run() {
    warn_of_short_budget(check_all());
    const double start = platform_->now();
    // Listing and the checks may take the place of half of the rounds' time, and no more.
    end_ = start + (plan_->budget > 0
                        ? std::max(measuring_budget(*plan_) - watch_.spent(), plan_->budget / 2)
                        : default_seconds_per_pair * static_cast<double>(paired_cases_.size()));
    was_kept_by_checks_ = watch_.has_room_for(end_ - start);
    MemoryMover mover(*platform_);
    for (int round = 0; !open_.empty(); ++round) {
      run_round(round, mover);
      if (round == 0) warn_of_short_budget(platform_->now() - start);
    }
  }

 private:
  double seconds_per_side() const {
    const auto pairs = static_cast<double>(paired_cases_.size());
    return (plan_->budget > 0 ? measuring_budget(*plan_) / pairs : default_seconds_per_pair) / 2;
  }

  // Returns the least that a round will take.
  double check_all() {
    CaseRunner base_runner(*plan_, *platform_);
    CaseRunner next_runner(*plan_, *platform_);
    const OpenOptions options{.brief = true, .seed = plan_->seed};
    double seconds = 0;
    const auto sampling = [&](Session& session, Result& /*result*/) {
      session.check_more_calls(seconds_per_side());
      const double start = platform_->now();
      Slice slice = session.sample(0);
      seconds += platform_->now() - start;
      return slice;
    };
    for (std::size_t index = 0; index < paired_cases_.size(); ++index) {
      PairedCase& paired = paired_cases_[index];
      (*events_)(event::Started{index});
      const Measured base = base_runner.run(paired.pair().base, options, sampling);
      paired.take_checks(base, next_runner.run(paired.pair().next, options, sampling));
      report(paired);
      if (paired.is_open()) open_.push_back(&paired);
      const double share =
          static_cast<double>(index + 1) / static_cast<double>(paired_cases_.size());
      watch_.expect(watch_.spent() / share + plan_->budget / 2);
    }
    return seconds;
  }

  void warn_of_short_budget(double round_seconds) {
    if (plan_->budget <= 0 || warned_ || open_.empty()) return;
    const int rounds = paired_cases_.front().fewest_rounds();
    warned_ = round_seconds * rounds > plan_->budget;
    if (!warned_) return;
    (*events_)(event::Warning{
        fmt::format("a budget of {:.3g} s cannot cover the {} rounds that any verdict needs, which "
                    "take at least {:.3g} s",
                    plan_->budget, rounds, round_seconds * rounds)});
  }

  bool has_time(int round, const PairedCase& paired) const {
    if (plan_->budget <= 0)
      return platform_->now() < end_ || round < paired.fewest_rounds() + spare_rounds;
    return platform_->now() < end_ &&
           (!was_kept_by_checks_ || watch_.has_room_for(paired.last_round_seconds()));
  }

  void move_executables(const Pair& pair, MemoryMover& mover) const {
    const Strings files{executable_path(plan_->programs.at(pair.base.program)),
                        executable_path(plan_->programs.at(pair.next.program))};
    if (files[0] != files[1]) mover.move(files);
  }

  // Its processes end with it.
  void run_round(int number, MemoryMover& mover) {
    const double share = (end_ - platform_->now()) / static_cast<double>(open_.size());
    for (PairedCase* paired : open_) paired->plan_round(share);
    for (const std::vector<PairedCase*>& group : group_for_rounds(open_)) {
      if (has_time(number, *group.front())) move_executables(group.front()->pair(), mover);
      PairedRound round(*plan_, *platform_, random_);
      for (std::span to_come(group); !to_come.empty(); to_come = to_come.subspan(1)) {
        PairedCase& paired = *to_come.front();
        if (has_time(number, paired)) {
          round.measure(to_come);
        } else {
          paired.run_out_of_time();
        }
        report(paired);
      }
    }
    std::erase_if(open_, [](const PairedCase* paired) { return !paired->is_open(); });
  }

  void report(PairedCase& paired) {
    (*events_)(event::Judged{static_cast<std::size_t>(&paired - paired_cases_.data()),
                             paired.next_report(), !paired.is_open()});
  }

  const Plan* plan_;
  const Platform* platform_;
  const EventSink* events_;
  std::mt19937_64 random_;
  std::vector<PairedCase> paired_cases_;
  std::vector<PairedCase*> open_;
  BudgetWatch watch_;
  double end_ = 0;  // of the rounds
  bool was_kept_by_checks_ = true;
  bool warned_ = false;
};

}  // namespace

void measure_pairs(const Plan& plan, const Platform& platform, const EventSink& events) {
  if (!plan.pairs.empty()) PairedRun(plan, platform, events).run();
}

}  // namespace paceline
