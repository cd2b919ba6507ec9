#include "stats/rounds.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/result.hpp"

namespace paceline {
namespace {

constexpr double least_scale = 1e-4;
constexpr std::size_t rounds_before_own_scale = 3;
constexpr double mean_clip = 0.7;  // about a factor of two

void insert_sorted(std::vector<double>& sorted, double value) {
  sorted.insert(std::ranges::upper_bound(sorted, value), value);
}

double median_of_sorted(const std::vector<double>& sorted) {
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

// The distance from `centre` within which `count` of the values lie. They are neighbours in sorted
// order, so a binary search finds the first of them.
double radius_holding(const std::vector<double>& sorted, double centre, std::size_t count) {
  std::size_t first = 0;
  std::size_t last = sorted.size() - count;
  while (first < last) {
    const std::size_t middle = (first + last) / 2;
    if (centre - sorted[middle] > sorted[middle + count] - centre) {
      first = middle + 1;
    } else {
      last = middle;
    }
  }
  return std::max(centre - sorted[first], sorted[first + count - 1] - centre);
}

double median_absolute_deviation(const std::vector<double>& sorted) {
  const double centre = median_of_sorted(sorted);
  return (radius_holding(sorted, centre, (sorted.size() + 1) / 2) +
          radius_holding(sorted, centre, sorted.size() / 2 + 1)) /
         2;
}

}  // namespace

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

double Round::outcome(Claim claim) const {
  return std::clamp(claim.direction * (difference - claim.shift) / scale, -1.0, 1.0);
}

Rounds::Rounds(double first_scale) : first_scale_(first_scale) {}

Round Rounds::add(Observation observation) {
  const double effect = observation.base_first ? order_effect() : -order_effect();
  const Round round{observation.log_ratio - effect, scale()};
  rounds_.push_back(round);
  insert_sorted(differences_, round.difference);
  insert_sorted(observation.base_first ? base_first_ : new_first_, observation.log_ratio);
  clipped_sum_ += std::clamp(round.difference, -mean_clip, mean_clip);
  return round;
}

double Rounds::median() const {
  return median_of_sorted(differences_);
}

double Rounds::clipped_mean() const {
  return clipped_sum_ / static_cast<double>(count());
}

Wealth Rounds::wealth(Claim claim) const {
  Wealth won;
  for (const Round& round : rounds_) won.bet(round.outcome(claim));
  return won;
}

Claim Rounds::strongest_claim(double direction, double goal) const {
  const Claim empty{-direction * std::numeric_limits<double>::infinity(), direction};
  if (wealth(empty).value() < goal) return empty;

  // Wealth falls as the claim grows bolder. At `proven` every bet is won, at `unproven` none is.
  const double reach = std::ranges::max(rounds_, {}, &Round::scale).scale;
  double proven = direction > 0 ? differences_.front() - reach : differences_.back() + reach;
  double unproven = direction > 0 ? differences_.back() : differences_.front();
  const double precision = scale() / 1000;
  while (std::abs(unproven - proven) > precision) {
    const double middle = (proven + unproven) / 2;
    (wealth({middle, direction}).value() >= goal ? proven : unproven) = middle;
  }
  return {proven, direction};
}

double Rounds::order_effect() const {
  // The median of fewer would pass one disturbed round on to the next ones.
  if (std::min(base_first_.size(), new_first_.size()) < 3) return 0;
  return (median_of_sorted(base_first_) - median_of_sorted(new_first_)) / 2;
}

double Rounds::scale() const {
  const bool early = rounds_.size() < rounds_before_own_scale;
  return std::max(least_scale, early ? first_scale_ : median_absolute_deviation(differences_));
}

}  // namespace paceline
