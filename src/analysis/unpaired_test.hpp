// The interval and verdict for a ratio of two values that were measured at different times.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "analysis/unpaired_evidence.hpp"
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

// With this many runs under one name, their scatter replaces the fixed allowance.
inline constexpr std::size_t least_history = 5;

// How runs of the same code have differed.
struct RunScatter {
  // A case's positive values in the order of time.
  explicit RunScatter(std::span<const double> values);

  std::optional<Uncertainty> step;  // of the ratio of two runs; empty with fewer than two
  double largest_spike = 0;         // as a log ratio: a step that the next run took back
  bool is_known = false;            // there are enough runs to go by
};

struct UnpairedFinding : Finding {
  double allowance = 0;  // the change that may be the machine's, for want of a history
};

class UnpairedTest {
 public:
  // A margin that the user gave says how much runs may differ, so it replaces the allowance.
  UnpairedTest(TestDesign design, bool has_given_margin)
      : design_(design), has_given_margin_(has_given_margin) {}

  // `waiting` is the factor by which a wait for a core may have raised the slower side's value.
  UnpairedFinding judge_medians(double ratio, double waiting, std::optional<Uncertainty> sampling,
                                const RunScatter& runs);

  // Learns from all the cases' ratios of medians whether the machine has moved between the runs.
  // If so, they must be judged again.
  bool finds_machine_unsteady(std::span<const double> ratios);

  // `slow_core` is the factor by which the slower side's cores were slower. A device's own clock
  // does not see what disturbs the host.
  UnpairedFinding judge_processes(const ProcessComparison& processes, double slow_core,
                                  bool has_device_clock, const RunScatter& runs);

  const TestDesign& design() const { return design_; }

 private:
  // In log ratio, or in standard errors.
  struct HalfWidths {
    double shown = 0;   // for this case alone
    double strict = 0;  // allowing for the number of cases
  };

  bool has_allowance(const RunScatter& runs) const { return !has_given_margin_ && !runs.is_known; }
  HalfWidths half_widths(std::optional<Uncertainty> uncertainty);
  HalfWidths half_widths(const RunScatter& runs);
  bool is_changed(const Finding& found, double change, double noise) const;
  bool is_within_margin(double ratio) const;

  TestDesign design_;
  bool has_given_margin_;
  bool is_unsteady_ = false;
  std::map<double, HalfWidths> quantiles_;  // by degrees of freedom; each takes microseconds
};

}  // namespace paceline
