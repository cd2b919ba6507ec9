#include "measure/paired.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "measure/round.hpp"

namespace paceline {
namespace {

// The fewest rounds decide only a change with no noise at all; the default budget allows these
// more.
constexpr int spare_rounds = 4;

constexpr double most_moving_share = 0.2;  // of the measuring time

class Tournament {
 public:
  Tournament(const Plan& plan, const World& world, Listener& listener)
      : plan_(&plan), world_(&world), listener_(&listener), chance_(plan.order_seed) {
    contests_.reserve(plan.pairs.size());
    for (const Pair& pair : plan.pairs) contests_.emplace_back(plan, pair);
  }

  void run() {
    warn_of_short_budget(check_all());
    const double start = world_->now();
    for (int round = 0; !open_.empty() && has_time(round, start); ++round) {
      play_round(round, start);
      if (round == 0) warn_of_short_budget(world_->now() - start);
    }
    for (const Contest* contest : open_) report(*contest, true);
  }

 private:
  double seconds_per_side() const {
    const auto pairs = static_cast<double>(contests_.size());
    return (plan_->budget > 0 ? plan_->budget / pairs : default_seconds_per_pair) / 2;
  }

  // Returns the least that a round will take.
  double check_all() {
    CaseRunner base_runner(*plan_, *world_);
    CaseRunner next_runner(*plan_, *world_);
    const Opening opening{.brief = true, .seed = plan_->seed};
    double seconds = 0;
    const auto sampling = [&](Session& session, Result& /*result*/) {
      session.check_more_calls(seconds_per_side());
      const double start = world_->now();
      Slice slice = session.sample(0);
      seconds += world_->now() - start;
      return slice;
    };
    for (std::size_t index = 0; index < contests_.size(); ++index) {
      Contest& contest = contests_[index];
      listener_->on_start(index);
      const Measured base = base_runner.run(contest.pair().base, opening, sampling);
      contest.take_checks(base, next_runner.run(contest.pair().next, opening, sampling));
      report(contest, !contest.is_open());
      if (contest.is_open()) open_.push_back(&contest);
    }
    return seconds;
  }

  void warn_of_short_budget(double round_seconds) {
    if (plan_->budget <= 0 || warned_ || open_.empty()) return;
    const int rounds = contests_.front().fewest_rounds();
    warned_ = round_seconds * rounds > plan_->budget;
    if (!warned_) return;
    listener_->on_warning(
        fmt::format("a budget of {:.3g} s cannot cover the {} rounds that any verdict needs, which "
                    "take at least {:.3g} s",
                    plan_->budget, rounds, round_seconds * rounds));
  }

  bool has_time(int round, double start) const {
    const double spent = world_->now() - start;
    if (plan_->budget > 0) return spent < plan_->budget;
    return spent < default_seconds_per_pair * static_cast<double>(contests_.size()) ||
           round < contests_.front().fewest_rounds() + spare_rounds;
  }

  // Where each side's code lies in memory must not be the same in every round. Large files are
  // moved less often.
  void move_executables(const Pair& pair, double start) {
    const Strings files{plan_->programs.at(pair.base.program).executable(),
                        plan_->programs.at(pair.next.program).executable()};
    const double before = world_->now();
    if (files[0] == files[1] || moving_seconds_ > most_moving_share * (before - start)) return;
    world_->move_in_memory(files);
    moving_seconds_ += world_->now() - before;
  }

  // Its processes end with it.
  void play_round(int number, double start) {
    for (const std::vector<Contest*>& group : group_for_rounds(open_)) {
      move_executables(group.front()->pair(), start);
      PairedRound round(*plan_, *world_, chance_);
      for (std::span to_come(group); !to_come.empty() && has_time(number, start);
           to_come = to_come.subspan(1)) {
        round.play(to_come);
        report(*to_come.front(), !to_come.front()->is_open());
      }
    }
    std::erase_if(open_, [](const Contest* contest) { return !contest->is_open(); });
  }

  void report(const Contest& contest, bool final) {
    listener_->on_verdict(&contest - contests_.data(), contest.verdict(), final);
  }

  const Plan* plan_;
  const World* world_;
  Listener* listener_;
  std::mt19937_64 chance_;
  std::vector<Contest> contests_;
  std::vector<Contest*> open_;
  bool warned_ = false;
  double moving_seconds_ = 0;
};

}  // namespace

void measure_pairs(const Plan& plan, const World& world, Listener& listener) {
  Tournament(plan, world, listener).run();
}

}  // namespace paceline
