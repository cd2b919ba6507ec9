#include "stats/combined_test.hpp"

#include <cmath>

namespace paceline {

CombinedTest::CombinedTest(TestDesign design, Better better, bool has_long_rounds)
    : better_(better),
      has_long_rounds_(has_long_rounds),
      typical_(design),
      means_(design),
      short_rounds_(design) {}

void CombinedTest::add(const PlayedRound& round) {
  ++rounds_;
  if (!typical_.decided())
    typical_.add({std::log(as_cost(round.next / round.base, better_)), round.base_first});
  if (round.is_disturbed) return;
  const MeanCosts costs{as_cost(round.base_mean, better_), as_cost(round.next_mean, better_),
                        round.calls};
  means_.add(costs);
  if (round.calls < calls_in_a_long_round) {
    short_rounds_.add(costs);
  } else {
    had_long_round_ = true;
  }
}

// A slow-down of either kind comes before a gain of the other. An even change of the typical call
// moves the mean too, and is left to the test that gives an interval.
bool CombinedTest::is_by_mean() const {
  const Verdict by_mean = means_.verdict();
  const Finding typical = typical_.finding();
  if (by_mean == Verdict::unresolved || typical.verdict == Verdict::slower) return false;
  if (by_mean == Verdict::faster) return typical.verdict == Verdict::same || typical.uneven;
  return typical_.decided() || typical.uneven || means_.ratio() > 1.25 * typical.ratio;
}

bool CombinedTest::is_doubted_by_mean() const {
  const Verdict typical = typical_.finding().verdict;
  return (typical == Verdict::same || typical == Verdict::faster) && !is_by_mean() &&
         means_.doubts(typical);
}

Finding CombinedTest::finding() const {
  Finding found = typical_.finding();
  if (is_by_mean()) {
    found = {.verdict = means_.verdict(), .ratio = means_.ratio()};
  } else if (is_doubted_by_mean()) {
    found.verdict = Verdict::unresolved;
  }
  found.rounds = rounds_;
  return found;
}

bool CombinedTest::decided() const {
  const Verdict verdict = finding().verdict;
  if (verdict == Verdict::unresolved) return false;
  if (verdict == Verdict::slower || is_by_mean()) return true;
  return means_.calls() >= enough_calls && (had_long_round_ || !has_long_rounds_);
}

// A round is one toss, however many slow calls it holds. So rounds stay short if that shows them.
bool CombinedTest::wants_long_round() const {
  return has_long_rounds_ && awaits_slow_calls() &&
         !short_rounds_.doubts(typical_.finding().verdict);
}

double CombinedTest::rounds_needed() const {
  return awaits_slow_calls() ? no_value : typical_.rounds_needed();
}

}  // namespace paceline
