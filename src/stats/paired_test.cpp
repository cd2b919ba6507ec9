#include "stats/paired_test.hpp"

#include <algorithm>
#include <cmath>

namespace paceline {
namespace {

// Enough to meet a slow-down that hits only some rounds.
constexpr std::int64_t fewest_rounds_for_same = 30;

// Whether the claim says at least that the log ratio lies `distance` from zero in its direction.
bool is_beyond(Claim claim, double distance) {
  return claim.direction * claim.shift > distance;
}

double ratio_at_end(double log_ratio) {
  return std::isfinite(log_ratio) ? std::exp(log_ratio) : no_value;
}

}  // namespace

PairedTest::PairedTest(TestDesign design)
    : margin_(std::log1p(design.margin)),
      half_margin_(std::log1p(design.margin / 2)),
      change_goal_(design.goal(typical_share)),
      bound_goal_(1 / design.alpha),
      rounds_(half_margin_),
      above_{rounds_.strongest_claim(1, bound_goal_)},
      below_{rounds_.strongest_claim(-1, bound_goal_)} {}

void PairedTest::add(Observation observation) {
  if (!std::isfinite(observation.log_ratio)) {
    ++unusable_rounds_;
    return;
  }
  const Round round = rounds_.add(observation);
  update(above_, round);
  update(below_, round);
}

// Ville's inequality covers all rounds at once, so what was proven in one round stays proven, and
// the interval is the intersection of all so far. A bound that the median has since crossed is
// replaced by the present one. That only widens the interval, and keeps it from becoming empty.
void PairedTest::update(Evidence& evidence, Round round) const {
  const double direction = evidence.bound.direction;
  evidence.at_zero.bet(round.outcome({0, direction}));
  evidence.differs = evidence.differs || evidence.at_zero.value() >= change_goal_;

  evidence.at_bound.bet(round.outcome(evidence.bound));
  const bool crossed = is_beyond(evidence.bound, direction * rounds_.median());
  if (!crossed && evidence.at_bound.value() < bound_goal_) return;
  const Claim present = rounds_.strongest_claim(direction, bound_goal_);
  if (crossed || is_beyond(present, direction * evidence.bound.shift)) {
    evidence.bound = present;
    evidence.at_bound = rounds_.wealth(present);
  }
}

Finding PairedTest::finding() const {
  Finding found{.rounds = rounds_.count() + unusable_rounds_};
  if (rounds_.count() == 0 || unusable_rounds_ > 0) return found;

  const double median = rounds_.median();
  found.ratio = std::exp(median);
  found.low = ratio_at_end(std::min(above_.bound.shift, median));
  found.high = ratio_at_end(std::max(below_.bound.shift, median));
  if (is_changed(above_)) {
    found.verdict = Verdict::slower;
  } else if (is_changed(below_)) {
    found.verdict = Verdict::faster;
  } else if (rounds_.count() >= fewest_rounds_for_same && is_within_margin()) {
    found.uneven = is_uneven();
    if (!found.uneven) found.verdict = Verdict::same;
  }
  return found;
}

bool PairedTest::decided() const {
  return unusable_rounds_ > 0 || finding().verdict != Verdict::unresolved;
}

double PairedTest::rounds_needed() const {
  if (decided()) return 0;
  if (rounds_.count() == 0 || finding().uneven) return no_value;

  const auto all_of = [](double first, double second, double least) {
    if (std::isnan(first) || std::isnan(second)) return no_value;
    return std::ceil(std::max({first, second, least, 1.0}));
  };
  const double median = rounds_.median();
  if (std::abs(median) > margin_) {
    const Evidence& evidence = median > 0 ? above_ : below_;
    return all_of(evidence.differs ? 0 : evidence.at_zero.bets_to_reach(change_goal_),
                  rounds_to_bound(evidence, half_margin_), 0);
  }
  return all_of(rounds_to_bound(above_, -margin_), rounds_to_bound(below_, -margin_),
                static_cast<double>(fewest_rounds_for_same - rounds_.count()));
}

bool PairedTest::is_changed(const Evidence& evidence) const {
  return evidence.differs && is_beyond(evidence.bound, half_margin_) &&
         evidence.bound.direction * rounds_.median() > margin_;
}

bool PairedTest::is_within_margin() const {
  return is_beyond(above_.bound, -margin_) && is_beyond(below_.bound, -margin_) &&
         std::abs(rounds_.median()) < margin_;
}

bool PairedTest::is_uneven() const {
  const double mean = rounds_.clipped_mean();
  return std::abs(mean) > half_margin_ && std::abs(mean - rounds_.median()) > half_margin_;
}

double PairedTest::rounds_to_bound(const Evidence& evidence, double distance) const {
  if (is_beyond(evidence.bound, distance)) return 0;
  const double direction = evidence.bound.direction;
  return rounds_.wealth({direction * distance, direction}).bets_to_reach(bound_goal_);
}

int fewest_rounds(TestDesign design) {
  int rounds = 0;
  for (Wealth wealth; wealth.value() < design.goal(typical_share); wealth.bet(1)) ++rounds;
  return rounds;
}

}  // namespace paceline
