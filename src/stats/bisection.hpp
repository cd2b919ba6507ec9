// Finding the commit that changed a case: the test of one commit, and the search over all.
// Commits are numbered from 0, which is good, to `last`, which is bad.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "stats/rounds.hpp"

namespace paceline {

enum class Judgement { good, bad, skip, unresolved };  // skip: the commit does not build

struct ShiftDesign {
  double log_ratio = 0;  // of the bad commit over the good one, as established; of either sign
  std::size_t last = 1;
  double alpha = 0.05;  // the chance that any step of the whole search goes wrong
};

// Decides on which side of half the established log ratio a commit lies. In the observations, the
// base is commit 0 and the new side is the commit in question.
class ShiftTest {
 public:
  explicit ShiftTest(ShiftDesign design);

  // After a log ratio that is not finite, the commit stays unresolved.
  void add(Observation observation);

  Judgement judgement() const { return judgement_; }  // never skip
  bool decided() const { return decided_; }           // there is a judgement, or there can be none
  std::int64_t rounds() const { return rounds_.count(); }

 private:
  Claim is_bad_;
  double goal_;
  Rounds rounds_;
  Wealth for_bad_;
  Wealth for_good_;
  Judgement judgement_ = Judgement::unresolved;
  bool decided_ = false;
};

// The change came after `good`, and no later than `bad`.
struct Bisection {
  std::size_t good = 0;
  std::size_t bad = 0;
  std::vector<std::size_t> skipped;       // those between the two, in order
  std::optional<std::size_t> unresolved;  // the commit at which the search stopped, if it did

  std::optional<std::size_t> culprit() const;
};

// Asks about no commit twice, and never about 0 or `last`.
Bisection bisect_commits(std::size_t last, const std::function<Judgement(std::size_t)>& judge);

}  // namespace paceline
