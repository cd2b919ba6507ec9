// One round of some pairs: fresh processes for both sides, in random order, and one observation
// for each pair.
#include <algorithm>
#include <map>
#include <tuple>

#include "drivers/driver.hpp"
#include "model/error.hpp"
#include "stats/summary.hpp"
#include "worker/paired_case.hpp"

namespace paceline {
namespace {

// The size of the environment moves the stack, and with it a program's speed.
constexpr const char* padding_variable = "PACELINE_PADDING";
constexpr std::size_t most_padding = 4096;

// For a command that is shown.
std::string without_padding(std::string line) {
  const std::size_t start = line.find(padding_variable);
  if (start != std::string::npos) line.erase(start, line.find(' ', start) + 1 - start);
  return line;
}

struct Slicing {
  int count;       // for each side
  double seconds;  // of each
};

// A program that stays open takes many short slices, so that both sides meet the same noise.
// Others start a process for each slice.
Slicing slicing_for(const Program& program) {
  if (!driver_of(program).uses_harness) return {1, 3e-3};
  return program.slow_start ? Slicing{2, 3e-3} : Slicing{4, 6e-4};
}

const Task& task_of(const PairedCase& paired, bool base) {
  return base ? paired.pair().base : paired.pair().next;
}

// A start takes the longer the more cases a program has, so more of them share it. All of their
// names go into one regular expression.
std::size_t most_stepped_cases(const PairedCase& paired) {
  const std::size_t fitting = 30'000 / (paired.pair().next.own_name.size() + 4);
  return std::max<std::size_t>(32, std::min<std::size_t>(paired.listed_cases() / 32, fitting));
}

using SharingKey = std::tuple<std::size_t, std::size_t, bool, Strings, Strings>;

SharingKey sharing_key(const PairedCase& paired) {
  const auto flags = [&](bool base) {
    const Method method = paired.method(base);
    const Driver& driver = paired.driver(task_of(paired, base));
    return method.can_step && driver.stepping_flags ? driver.stepping_flags(method) : Strings();
  };
  return {paired.pair().base.program, paired.pair().next.program, paired.fits_one_core(),
          flags(true), flags(false)};
}

}  // namespace

std::vector<std::vector<PairedCase*>> group_for_rounds(
    const std::vector<PairedCase*>& paired_cases) {
  std::vector<std::vector<PairedCase*>> groups;
  std::map<SharingKey, std::size_t> places;
  for (PairedCase* paired : paired_cases) {
    std::size_t& place = places.try_emplace(sharing_key(*paired), groups.size()).first->second;
    const bool is_full = place < groups.size() && paired->method(true).can_step &&
                         groups[place].size() >= most_stepped_cases(*paired);
    if (is_full) place = groups.size();
    if (place == groups.size()) groups.emplace_back();
    groups[place].push_back(paired);
  }
  return groups;
}

void PairedRound::start(SideRun& side, const Task& task) {
  if (side.session && side.program == task.program) return;
  Program program = plan_->programs.at(task.program);
  program.command.environment[padding_variable].assign((*random_)() % most_padding, 'x');
  side.session.reset();
  side.session = platform_->start(program);
  side.program = task.program;
}

void PairedRound::open(SideRun& side, std::span<PairedCase* const> to_come) {
  const PairedCase& paired = *to_come.front();
  OpenOptions options{
      .check = false, .brief = true, .method = paired.method(side.is_base), .seed = plan_->seed};
  options.harness_options = plan_->harness_options;
  for (const PairedCase* each : to_come.first(options.method.can_step ? to_come.size() : 0)) {
    options.to_come.push_back(task_of(*each, side.is_base).own_name);
  }
  side.samples.clear();
  side.calls = 0;
  side.seconds = side.queued_seconds = 0;
  side.is_cut_short = false;
  side.session->open(task_of(paired, side.is_base), options);
  side.session->rest();
}

void PairedRound::sample(SideRun& side, PairedCase& paired) {
  const Slicing slicing = slicing_for(plan_->programs.at(paired.pair().next.program));
  const double start = platform_->now();
  const Slice slice = side.session->sample(slicing.seconds);
  side.seconds += platform_->now() - start;
  side.queued_seconds += slice.queued_seconds;
  side.session->rest();
  side.is_cut_short = side.is_cut_short || slice.is_cut_short;
  if (slice.throttled) paired.add_note(Doubt::of(Doubt::Code::throttled).text);
  if (slice.shared_gpu) paired.add_note(Doubt::of(Doubt::Code::shared_gpu).text);
  paired.update_gpu(side.is_base, side.session->facts().result.details.gpu);
  const auto metric = std::ranges::find(slice.metrics, paired.metric(), &Metric::name);
  if (metric == slice.metrics.end()) {
    throw CaseEnded(Status::failed, paired.metric() + " is not measured in rounds");
  }
  const double factor = side.is_base ? paired.base_factor() : 1;
  for (const double value : metric->samples) side.samples.push_back(factor * value);
  const std::int64_t batch = std::max<std::int64_t>(paired.method(side.is_base).batch, 1);
  side.calls += slice.calls > 0 ? slice.calls : batch * std::ssize(metric->samples);
}

// Every step follows the one coin toss, so that exchanging the sides only changes the sign.
void PairedRound::alternate(const Order& order, std::span<PairedCase* const> to_come) {
  PairedCase& paired = *to_come.front();
  const auto each = [&](const auto& step) {
    for (SideRun* side : order) step(*(current_ = side));
  };
  each([&](SideRun& side) { start(side, task_of(paired, side.is_base)); });
  each([&](SideRun& side) { open(side, to_come); });
  const Slicing slicing = slicing_for(plan_->programs.at(paired.pair().next.program));
  const double end =
      platform_->now() + 8 * slicing.count * slicing.seconds;  // long calls take one slice
  const auto goes_on = [&](int taken) {
    return std::min(base_.calls, next_.calls) < paired.calls_wanted() ||
           (taken < slicing.count && platform_->now() < end);
  };
  for (int taken = 0; goes_on(taken) && !base_.is_cut_short && !next_.is_cut_short; ++taken) {
    each([&](SideRun& side) { sample(side, paired); });
  }
  each([&](SideRun& side) {
    side.session->close();
    if (!plan_->programs.at(side.program).slow_start && !paired.method(side.is_base).can_step)
      side.session.reset();
  });
}

PlayedRound PairedRound::outcome(const PairedCase& paired) const {
  PlayedRound round{.base = median(base_.samples),
                    .next = median(next_.samples),
                    .base_mean = mean_call(base_.samples, paired.better()),
                    .next_mean = mean_call(next_.samples, paired.better()),
                    .calls = std::min(base_.calls, next_.calls)};
  const auto [lower, higher] = std::minmax(round.base_mean, round.next_mean);
  const bool is_new_slower =
      (round.next_mean > round.base_mean) == (paired.better() == Better::lower);
  const SideRun& slower = is_new_slower ? next_ : base_;
  const double seconds =
      paired.is_of_time() ? higher * static_cast<double>(slower.calls) : slower.seconds;
  const double lost_share = 1 - lower / higher;
  round.is_disturbed = lost_share > 0.1 && slower.queued_seconds > lost_share * seconds / 2;
  return round;
}

void PairedRound::measure(std::span<PairedCase* const> to_come) {
  PairedCase& paired = *to_come.front();
  const bool base_first = (*random_)() % 2 == 0;
  const double start = platform_->now();
  // At one moment, two cores of a shared host can differ by more than any margin.
  if (!base_.session && !next_.session) platform_->keep_to_one_core(paired.fits_one_core());
  Result failure;
  try {
    alternate(base_first ? Order{&base_, &next_} : Order{&next_, &base_}, to_come);
    if (base_.is_cut_short || next_.is_cut_short) return;
    PlayedRound round = outcome(paired);
    round.base_first = base_first;
    round.seconds = platform_->now() - start;
    paired.add_round(round);
    return;
  } catch (const CaseEnded& ended) {
    failure = {.status = ended.status, .message = ended.what()};
  } catch (const UserError& unreadable) {
    failure = {.status = Status::failed, .message = unreadable.what()};
  }
  if (current_->session) {
    failure.command = without_padding(current_->session->facts().result.command);
    failure.log =
        keep_output(*plan_, task_of(paired, current_->is_base), current_->session->take_output());
  }
  paired.fail(current_->is_base, failure);
  base_.session.reset();
  next_.session.reset();
}

}  // namespace paceline
