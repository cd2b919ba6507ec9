// An e-value: wealth that starts at 1, and is bet on each round's outcome. If the bets are
// fair, the chance that it ever reaches x is at most 1/x (Ville's inequality).
#pragma once

#include <array>
#include <cstdint>

namespace paceline {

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

}  // namespace paceline
