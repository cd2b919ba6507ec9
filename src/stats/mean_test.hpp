// The sequential test for rare slow calls, which move a case's mean and leave its median alone;
// see docs/verdicts.md. Like the paired test, it rests only on each round's coin toss.
#pragma once

#include <map>

#include "stats/paired_test.hpp"

namespace paceline {

// Below this, a mean that has moved without its median is put down to noise.
inline constexpr double least_mean_change = 0.1;

// Of one round. Both costs are above zero.
struct MeanCosts {
  double base = 1;
  double next = 1;
  std::int64_t calls = 1;  // on each side
};

class MeanTest {
 public:
  explicit MeanTest(TestDesign design);

  void add(MeanCosts costs);

  // `slower`, `faster` or `unresolved`.
  Verdict verdict() const;

  // Whether the total costs so far contradict `typical`, the verdict on the medians.
  bool doubts(Verdict typical) const;

  std::int64_t calls() const { return calls_; }
  double base_mean() const { return base_total_ / static_cast<double>(calls_); }
  double next_mean() const { return next_total_ / static_cast<double>(calls_); }
  double ratio() const { return next_total_ / base_total_; }

 private:
  // The evidence that one side has the slow calls: a weighted sum of two betting strategies.
  struct EValue {
    double all_in = 1;
    double fractional = 1;
    double best = 1;  // the highest value of the sum so far

    void bet(bool is_won, bool is_huge, int wins, int losses);
  };

  struct Tally {
    int slower = 0;
    int faster = 0;
  };

  void bet(bool is_slower, double excess_calls);

  TestDesign design_;
  double least_ratio_;  // of the totals, that counts as a change
  std::int64_t calls_ = 0;
  double base_total_ = 0;
  double next_total_ = 0;
  double squared_differences_ = 0;
  std::map<int, Tally> events_;  // by the binary exponent of their size
  EValue slower_;
  EValue faster_;
};

}  // namespace paceline
