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

// Two sequential tests, either of which is enough. The signed ranks of the pairs' ratios hold up
// where times scatter or drift. That many times of one side beat the other's best holds up where
// calls stall.
class PairedTimes {
 public:
  enum class Question {
    is_first_slower,
    is_either_slower,
    may_either_be_slower,  // a yes needs less evidence, since other tests follow
  };

  PairedTimes(TimeMargin margin, Question question) : margin_(margin), question_(question) {}

  void add(TimePair pair) { pairs_.push_back(pair); }
  long size() const { return std::ssize(pairs_); }

  // Empty while more pairs are needed. `seconds` is what those so far have cost.
  std::optional<bool> differ(double seconds) const;

 private:
  std::optional<bool> is_first_slower(const std::vector<TimePair>& pairs, double seconds) const;

  TimeMargin margin_;
  Question question_;
  std::vector<TimePair> pairs_;
};

}  // namespace paceline::detail
