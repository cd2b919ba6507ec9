// The sequential test that turns one case's paired rounds into a verdict; see docs/verdicts.md.
// It may be looked at after every round, and stopped at any, without changing its error rates.
#pragma once

#include <algorithm>
#include <cstdint>

#include "model/comparison.hpp"
#include "stats/rounds.hpp"

namespace paceline {

struct TestDesign {
  double margin = 0.02;    // the same in both directions: from 1 / (1 + margin) to 1 + margin
  std::int64_t cases = 1;  // of the whole command, fixed beforehand
  double alpha = 0.05;     // the chance that any of them is wrongly called changed

  // The wealth that proves a change, for a test that has this share of `alpha`. It is Bonferroni's
  // bound over the cases.
  double goal(double share) const {
    return static_cast<double>(std::max<std::int64_t>(cases, 1)) / alpha / share;
  }
};

// The parts of `alpha` that go to the test of the medians and to that of the means. They sum to 1.
inline constexpr double typical_share = 0.28;  // in each direction
inline constexpr double mean_slower_share = 0.4;
inline constexpr double mean_faster_share = 0.04;

// Ratios, not logs, with low <= ratio <= high.
struct Finding {
  Verdict verdict = Verdict::unresolved;
  double ratio = no_value;
  double low = no_value;  // no_value for an unbounded end
  double high = no_value;
  std::int64_t rounds = 0;
  bool uneven = false;  // `same` is withheld, because some rounds seem to differ from the rest
};

class PairedTest {
 public:
  explicit PairedTest(TestDesign design);

  // After a log ratio that is not finite, the case stays unresolved and has no ratio.
  void add(Observation observation);

  Finding finding() const;

  // Whether to stop: there is a verdict, or there can be none.
  bool decided() const;

  // The further rounds that a verdict would probably take; no_value if none is in sight.
  double rounds_needed() const;

 private:
  // What is known in one direction.
  struct Evidence {
    Claim bound;  // an end of the interval
    Wealth at_bound;
    Wealth at_zero;
    bool differs = false;  // at_zero has reached the whole command's goal
  };

  void update(Evidence& evidence, Round round) const;
  bool is_changed(const Evidence& evidence) const;
  bool is_within_margin() const;
  bool is_uneven() const;
  double rounds_to_bound(const Evidence& evidence, double distance) const;

  double margin_;       // as a log ratio
  double half_margin_;  // as a log ratio
  double change_goal_;
  double bound_goal_;
  Rounds rounds_;
  Evidence above_;
  Evidence below_;
  std::int64_t unusable_rounds_ = 0;
};

// The rounds before which no case can be called changed, however clear the change.
int fewest_rounds(TestDesign design);

}  // namespace paceline
