// Bets on the observations of one case, each freed of the order effect and given a scale.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace paceline {

// An e-value: wealth that starts at 1, and is bet on each round's outcome. If the bets are fair,
// the chance that it ever reaches x is at most 1/x (Ville's inequality).
class Wealth {
 public:
  // The outcome is from -1, which loses the whole stake, to 1, which doubles it.
  void bet(double outcome);

  double value() const;

  // The further bets that typically reach `goal` at the growth so far; no_value with no growth.
  double bets_to_reach(double goal) const;

 private:
  // A third of the money, staked at a fixed share. It holds factor * exp(log_banked), so that it
  // cannot overflow and needs no logarithm per bet.
  struct Account {
    double share;
    double factor = 1;
    double log_banked = 0;
  };

  std::array<Account, 3> accounts_{{{0.15}, {0.4}, {0.8}}};
  std::int64_t bets_ = 0;
};

struct Observation {
  double log_ratio = 0;     // log(new cost / base cost)
  bool base_first = false;  // a fresh toss of a fair coin: every error rate rests on that
};

// A claim to bet on: the true log ratio is above, or below, a shift.
struct Claim {
  double shift = 0;
  double direction = 1;  // 1 for above, -1 for below
};

// The order effect and the scale come from earlier rounds only, which keeps every bet fair.
struct Round {
  double difference = 0;  // the log ratio less the order effect
  double scale = 0;

  double outcome(Claim claim) const;
};

class Rounds {
 public:
  // `first_scale` serves until there are enough rounds to estimate one.
  explicit Rounds(double first_scale);

  // The log ratio must be finite.
  Round add(Observation observation);

  std::int64_t count() const { return static_cast<std::int64_t>(rounds_.size()); }

  // The centre of the rounds' differences. Both need at least one round.
  double median() const;
  double clipped_mean() const;

  // What betting on the claim in every round so far would have won.
  Wealth wealth(Claim claim) const;

  // The strongest claim in this direction whose wealth reaches `goal`, which must be above 1. Its
  // shift is infinite if none does.
  Claim strongest_claim(double direction, double goal) const;

 private:
  double order_effect() const;
  double scale() const;

  double first_scale_;
  std::vector<Round> rounds_;
  std::vector<double> differences_;  // sorted
  std::vector<double> base_first_;   // log ratios, sorted
  std::vector<double> new_first_;    // log ratios, sorted
  double clipped_sum_ = 0;
};

}  // namespace paceline
