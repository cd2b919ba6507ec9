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
  const double growth = log_best / static_cast<double>(bets_);
  const double gap = std::max(0.0, std::log(goal / value()));
  // Log wealth is a random walk whose variance, at the best stake, is twice its drift. It first
  // crosses the gap after gap / growth bets on average; the median is gap / (gap + 1) of that.
  const double typical = gap / growth * gap / (gap + 1);
  return std::max(typical, gap / std::log1p(accounts_.back().share));
}

}  // namespace paceline
