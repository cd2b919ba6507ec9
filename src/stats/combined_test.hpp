// One case's verdict from its rounds: by the typical call, unless the mean says otherwise.
#pragma once

#include "model/played_round.hpp"
#include "model/result.hpp"
#include "stats/mean_test.hpp"

namespace paceline {

// If one call in 50 is slow, the chance that this many calls include no slow one is 2%.
inline constexpr std::int64_t enough_calls = 200;

// This many calls in one process include a slow call that comes at regular intervals.
inline constexpr std::int64_t calls_in_a_long_round = 100;

class CombinedTest {
 public:
  // `has_long_rounds` if one process can make several calls.
  CombinedTest(TestDesign design, Better better, bool has_long_rounds);

  // Its values must be finite and above zero.
  void add(const PlayedRound& round);

  // The verdict and interval if measuring stopped now.
  Finding finding() const;

  bool decided() const;

  // The typical call has its verdict, and further rounds only look for rare slow calls.
  bool awaits_slow_calls() const { return typical_.decided() && !decided(); }
  bool wants_long_round() const;

  // Whether the finding's ratio is that of the means.
  bool is_by_mean() const;
  double base_mean() const { return as_cost(means_.base_mean(), better_); }
  double next_mean() const { return as_cost(means_.next_mean(), better_); }
  double mean_ratio() const { return means_.ratio(); }
  bool is_doubted_by_mean() const;

  double typical_ratio() const { return typical_.finding().ratio; }
  std::int64_t typical_rounds() const { return typical_.finding().rounds; }

  // The further rounds that a verdict would probably take; no_value if none is in sight.
  double rounds_needed() const;

 private:
  Better better_;
  bool has_long_rounds_;
  PairedTest typical_;
  MeanTest means_;
  MeanTest short_rounds_;
  bool had_long_round_ = false;
  std::int64_t rounds_ = 0;
};

}  // namespace paceline
