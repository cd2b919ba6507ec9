#include "stats/bisection.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "model/result.hpp"

namespace paceline {
namespace {

// Each step can go wrong in one direction only, so this goal pays for 2⌈log₂N⌉ steps.
double goal_for_step(ShiftDesign design) {
  return 2 * std::max(1.0, std::ceil(std::log2(static_cast<double>(design.last)))) / design.alpha;
}

// Commits that do not build come in stretches, so after one the search looks well to either side.
// A judged commit still leaves at most 0.7 of the candidates, which keeps to 2⌈log₂N⌉ steps.
std::size_t place_to_try(std::size_t candidates, std::size_t skips_in_a_row) {
  constexpr std::array<std::size_t, 3> tenths{5, 3, 7};
  return candidates * tenths.at(skips_in_a_row % tenths.size()) / 10;
}

}  // namespace

ShiftTest::ShiftTest(ShiftDesign design)
    : is_bad_{design.log_ratio / 2, std::copysign(1.0, design.log_ratio)},
      goal_(goal_for_step(design)),
      rounds_(std::abs(design.log_ratio) / 4) {}

void ShiftTest::add(Observation observation) {
  if (!std::isfinite(observation.log_ratio)) decided_ = true;
  if (decided_) return;

  const double outcome = rounds_.add(observation).outcome(is_bad_);
  for_bad_.bet(outcome);
  for_good_.bet(-outcome);
  if (for_bad_.value() >= goal_) judgement_ = Judgement::bad;
  if (for_good_.value() >= goal_) judgement_ = Judgement::good;
  decided_ = judgement_ != Judgement::unresolved;
}

std::optional<std::size_t> Bisection::culprit() const {
  return bad == good + 1 ? std::optional(bad) : std::nullopt;
}

Bisection bisect_commits(std::size_t last, const std::function<Judgement(std::size_t)>& judge) {
  Bisection found{.good = 0, .bad = last};
  std::vector<std::size_t> candidates(std::max<std::size_t>(last, 1) - 1);
  std::iota(candidates.begin(), candidates.end(), 1);
  const auto is_ruled_out = [&](std::size_t each) {
    return each <= found.good || each >= found.bad;
  };

  std::size_t skips_in_a_row = 0;
  while (!candidates.empty() && !found.unresolved) {
    const std::size_t commit = candidates[place_to_try(candidates.size(), skips_in_a_row)];
    const Judgement judgement = judge(commit);
    switch (judgement) {
      case Judgement::good:
        found.good = commit;
        break;
      case Judgement::bad:
        found.bad = commit;
        break;
      case Judgement::skip:
        found.skipped.push_back(commit);
        break;
      case Judgement::unresolved:
        found.unresolved = commit;
        break;
    }
    skips_in_a_row = judgement == Judgement::skip ? skips_in_a_row + 1 : 0;
    std::erase_if(candidates,
                  [&](std::size_t each) { return each == commit || is_ruled_out(each); });
  }
  std::erase_if(found.skipped, is_ruled_out);
  std::ranges::sort(found.skipped);
  return found;
}

}  // namespace paceline
