// Whether calls that are timed in pairs show one kind of call to be the slower.
#pragma once

#include <optional>
#include <vector>

namespace paceline::detail {

struct TimePair {
  double first;
  double second;
};

// The least difference in time that counts.
struct TimeMargin {
  double ratio;
  double slack;  // in seconds, for the clock's steps

  bool separates(double larger, double smaller) const { return larger > ratio * smaller + slack; }
};

// Two tests, either of which is enough. That nearly every pair agrees holds up where the machine's
// speed drifts. That many times of one side beat the other's best holds up where calls stall.
class PairedTimes {
 public:
  // Without `either_way`, only the first of a pair is suspected to be the slower.
  PairedTimes(TimeMargin margin, bool either_way) : margin_(margin), either_way_(either_way) {}

  void add(TimePair pair) { pairs_.push_back(pair); }

  // Empty while more pairs are needed. `seconds` is what those so far have cost.
  std::optional<bool> differ(double seconds) const;

 private:
  TimeMargin margin_;
  bool either_way_;
  std::vector<TimePair> pairs_;
};

}  // namespace paceline::detail
