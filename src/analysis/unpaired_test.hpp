// The interval and verdict for a ratio of two medians that were measured at different times.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "stats/paired_test.hpp"

namespace paceline {

// A relative standard error, and how well it is itself known.
struct Uncertainty {
  double error = 0;
  double degrees_of_freedom = 1;
};

// Of the ratio of two metrics' values, which must be positive. Empty unless both have several
// samples.
std::optional<Uncertainty> sampling_uncertainty(const Metric& base, const Metric& next);

// Of the same ratio, from how the processes of a run differ. Empty unless a side has several.
std::optional<Uncertainty> process_uncertainty(const Metric& base, const Metric& next);

// Of the ratio of two runs of the same code, from a case's positive values in the order of time.
// Empty with fewer than two.
std::optional<Uncertainty> run_to_run_uncertainty(std::span<const double> values);

// Runs of one name that make a history.
inline constexpr std::size_t least_history = 5;

// What is known of how two runs of the same code differ.
struct Scatter {
  std::optional<Uncertainty> samples;
  std::optional<Uncertainty> processes;
  std::optional<Uncertainty> runs;
  std::size_t history = 0;  // the runs behind `runs`

  // The change that may be the machine's, for all that is known; 0 if the interval covers that.
  double allowance() const;
};

inline constexpr double allowance_for_one_process = 0.5;

class UnpairedTest {
 public:
  // A margin that the user gave is their word on how runs differ, and replaces the allowance.
  UnpairedTest(TestDesign design, bool has_given_margin)
      : design_(design), has_given_margin_(has_given_margin) {}

  Finding judge(double ratio, const Scatter& scatter);

  double allowance(const Scatter& scatter) const {
    return has_given_margin_ ? 0 : scatter.allowance();
  }
  const TestDesign& design() const { return design_; }

 private:
  // In log ratio, or in standard errors.
  struct HalfWidths {
    double shown = 0;   // for this case alone
    double strict = 0;  // allowing for the number of cases
  };

  HalfWidths half_widths(std::optional<Uncertainty> uncertainty);

  TestDesign design_;
  bool has_given_margin_;
  std::map<double, HalfWidths> quantiles_;  // by degrees of freedom; each takes microseconds
};

}  // namespace paceline
