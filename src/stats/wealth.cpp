#include "stats/wealth.hpp"

#include <algorithm>
#include <cmath>

#include "model/result.hpp"

namespace paceline {

void Wealth::bet(double outcome) {
  ++bets_;
  for (Account& account : accounts_) {
    account.factor *= 1 + account.share * outcome;
    if (account.factor > 1e100 || account.factor < 1e-100) {
      account.log_banked += std::log(account.factor);
      account.factor = 1;
    }
  }
}

double Wealth::value() const {
  double total = 0;
  for (const Account& account : accounts_) total += account.factor * std::exp(account.log_banked);
  return total / static_cast<double>(accounts_.size());
}

double Wealth::bets_to_reach(double goal) const {
  double log_best = 0;
  for (const Account& account : accounts_) {
    log_best = std::max(log_best, std::log(account.factor) + account.log_banked);
  }
  if (log_best == 0) return no_value;
  const double log_goal = std::log(goal * static_cast<double>(accounts_.size()));
  return std::max(0.0, static_cast<double>(bets_) * (log_goal / log_best - 1));
}

}  // namespace paceline
