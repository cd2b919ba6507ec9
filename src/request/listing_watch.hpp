// Programs list their cases before there is a plan. This counts that time toward --budget.
#pragma once

#include <functional>
#include <utility>

#include "model/overrun_warning.hpp"
#include "request/console.hpp"

namespace paceline {

class ListingWatch {
 public:
  explicit ListingWatch(Console& console)
      : warning_("calling the programs to list their cases",
                 [&console](const std::string& text) { console.warn(text); }) {}

  // Says so, once, if the listing outlasts the budget. Like the next, it takes 0 for no budget.
  void time(double budget, const std::function<void()>& listing);

  // Listing will take about this much longer.
  void expect(double budget, double seconds);

  double spent() const { return spent_; }

  // For a plan. The next plan's listing counts from zero.
  double take_spent() { return std::exchange(spent_, 0); }

 private:
  OverrunWarning warning_;
  double spent_ = 0;
};

}  // namespace paceline
