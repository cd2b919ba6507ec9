#include "measure/round.hpp"

#include <algorithm>

#include "model/error.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

// The size of the environment moves the stack, and with it a program's speed.
constexpr const char* padding_variable = "PACELINE_PADDING";
constexpr std::size_t most_padding = 4096;

struct Turns {
  int count;       // for each side
  double seconds;  // of each
};

// A program that stays open takes many short turns, so that both sides meet the same weather.
// Others start a process for each turn.
Turns turns_for(const Program& program) {
  if (program.driver != native_driver) return {1, 3e-3};
  return program.slow_start ? Turns{2, 3e-3} : Turns{4, 6e-4};
}

const Task& task_of(const Contest& contest, bool base) {
  return base ? contest.pair().base : contest.pair().next;
}

}  // namespace

void PairedRound::start(Player& player, const Task& task) {
  if (player.session && player.program == task.program) return;
  Program program = plan_->programs.at(task.program);
  program.command.environment[padding_variable].assign((*chance_)() % most_padding, 'x');
  player.session.reset();
  player.session = world_->start(program);
  player.program = task.program;
}

void PairedRound::sample(Player& player, Contest& contest) {
  const Turns turns = turns_for(plan_->programs.at(contest.pair().next.program));
  const Slice slice = player.session->sample(turns.seconds);
  player.session->rest();
  if (slice.throttled) contest.add_note(throttled_flag);
  const auto metric = std::ranges::find(slice.metrics, contest.metric(), &Metric::name);
  if (metric == slice.metrics.end()) {
    throw CaseEnded(Status::failed, contest.metric() + " is not measured in rounds");
  }
  player.samples.insert(player.samples.end(), metric->samples.begin(), metric->samples.end());
}

// Every step follows the one coin toss, so that exchanging the sides only changes the sign.
void PairedRound::take_turns(const Order& order, Contest& contest) {
  const auto each = [&](const auto& step) {
    for (Player* player : order) step(*(at_work_ = player));
  };
  each([&](Player& player) { start(player, task_of(contest, player.is_base)); });
  each([&](Player& player) {
    player.samples.clear();
    player.session->open(task_of(contest, player.is_base),
                         {.check = false,
                          .brief = true,
                          .method = contest.method(player.is_base),
                          .seed = plan_->seed});
    player.session->rest();
  });
  const Turns turns = turns_for(plan_->programs.at(contest.pair().next.program));
  const double end = world_->now() + 8 * turns.count * turns.seconds;  // long calls take one turn
  for (int turn = 0; turn < turns.count && (turn == 0 || world_->now() < end); ++turn) {
    each([&](Player& player) { sample(player, contest); });
  }
  each([&](Player& player) {
    if (!plan_->programs.at(player.program).slow_start) {
      player.session.reset();
      return;
    }
    player.session->close();
  });
}

void PairedRound::play(Contest& contest) {
  const bool base_first = (*chance_)() % 2 == 0;
  const double start = world_->now();
  // At one moment, two cores of a shared host can differ by more than any margin.
  world_->keep_to_one_core(contest.fits_one_core());
  Result failure;
  try {
    take_turns(base_first ? Order{&base_, &next_} : Order{&next_, &base_}, contest);
    contest.add_round(median(base_.samples), median(next_.samples), base_first,
                      world_->now() - start);
    return;
  } catch (const CaseEnded& ended) {
    failure = {.status = ended.status, .message = ended.what()};
  } catch (const UserError& unreadable) {
    failure = {.status = Status::failed, .message = unreadable.what()};
  }
  if (at_work_->session) {
    failure.log =
        keep_output(*plan_, task_of(contest, at_work_->is_base), at_work_->session->take_output());
  }
  contest.fail(at_work_->is_base ? "base" : "new", failure);
  base_.session.reset();
  next_.session.reset();
}

}  // namespace paceline
