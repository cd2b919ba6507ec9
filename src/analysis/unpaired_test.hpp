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

// Of the ratio of two runs of the same code, from a case's positive values in the order of time.
// Empty with fewer than two.
std::optional<Uncertainty> run_to_run_uncertainty(std::span<const double> values);

class UnpairedTest {
 public:
  explicit UnpairedTest(TestDesign design) : design_(design) {}

  // Without `sampling`, the margin alone decides, and there is no interval.
  Finding judge(double ratio, std::optional<Uncertainty> sampling,
                std::optional<Uncertainty> run_to_run);

 private:
  // In log ratio, or in standard errors.
  struct HalfWidths {
    double shown = 0;   // for this case alone
    double strict = 0;  // allowing for the number of cases
  };

  HalfWidths half_widths(Uncertainty uncertainty);

  TestDesign design_;
  std::map<double, HalfWidths> quantiles_;  // by degrees of freedom; each takes microseconds
};

}  // namespace paceline
